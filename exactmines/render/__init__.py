"""Answers as JSON, text and pictures. What needs rich or matplotlib has its own modules, so the rest loads fast."""
