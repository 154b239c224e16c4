"""Reasoning about "exactly k of these variables". Nothing in here knows what a board is."""
