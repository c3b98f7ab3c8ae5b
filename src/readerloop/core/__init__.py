"""What every part stands on: records, errors, files, text and the chat client."""
