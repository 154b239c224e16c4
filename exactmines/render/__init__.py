"""Answers as JSON, plain text and terminal output. Only `terminal` and `grid` load rich."""
