"""Layouts and exercises, made from a seed.

series.py      the entry points, which check a request and give each member of a series its own random stream
layouts.py     layouts that need no guess, that need a given level, or that get stuck
exercises.py   positions whose next step needs a given level
catching.py    positions on which well-known bugs lose marks
problems.py    constraint problems
files.py       each of these as a file to hand out, and a key
"""
