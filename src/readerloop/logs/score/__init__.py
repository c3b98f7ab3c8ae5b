"""The metrics of a team's own log."""
