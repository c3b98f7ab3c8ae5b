"""The adaptation metrics."""
