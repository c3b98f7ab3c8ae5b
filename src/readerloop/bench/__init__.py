"""The benchmark: methods meet simulated readers in paired arms."""
