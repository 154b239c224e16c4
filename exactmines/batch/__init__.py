"""Answering a JSON Lines file of any length, in order, on many cores or machines."""
