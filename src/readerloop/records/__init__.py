"""The data that passes between the parts: feedback, a method's replies, results and errors."""
