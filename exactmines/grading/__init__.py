"""Grading what students' programs printed. Their code is never run."""
