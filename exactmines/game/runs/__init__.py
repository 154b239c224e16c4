"""Many games in a row, by our agent or by somebody's.

planning.py    which games: on given layouts, or on random ones
entrants.py    who plays: a user's Python code, or a program
one_game.py    a game, and what is kept of it
parallel.py    games in worker processes
running.py     the run as a whole
peeking.py     whether a player knows the layouts
limits.py      what a run must reach to pass
verdict.py     the report on somebody's agent
asserting.py   all this as a test's assertion
"""
