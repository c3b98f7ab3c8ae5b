"""Survival analysis over chapters: who quit, who is only behind when a log ends, and what all readers would do."""
