"""Comparing and showing text in any script."""
