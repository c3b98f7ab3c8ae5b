"""Two runs side by side: what changed, how surely, and whether it got worse."""
