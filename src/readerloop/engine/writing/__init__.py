"""From a plan to a chapter: one prompt, one call to a chat model, a continuity check and a file."""
