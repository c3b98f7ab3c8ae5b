"""`readerloop dataset`: simulated readers under a known logging policy, saved for offline work."""
