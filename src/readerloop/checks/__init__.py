"""Judging plans and prose against a story."""
