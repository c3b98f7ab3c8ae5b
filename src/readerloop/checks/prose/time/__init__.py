"""When each sentence happens: the reading of time expressions, and the timeline that the time rules share."""
