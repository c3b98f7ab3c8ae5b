"""Simulated readers. No method may import this package: it holds what they must find out."""
