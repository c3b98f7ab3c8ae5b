"""The reader model: from one reader's feedback to their tastes, habits, mood and expectations."""
