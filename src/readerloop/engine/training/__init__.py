"""Learning from the crowd, offline: from other readers' feedback to a frozen prior, and its file."""
