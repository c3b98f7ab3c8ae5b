"""Methods: finding them by name, calling them safely, and the built-in baselines."""
