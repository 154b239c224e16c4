"""Many games in a row, by our agent or by somebody's.

planning.py    which games are played, and by whom
running.py     playing them, here or in worker processes
summaries.py   what is kept of each game, what they add up to, and the limits that they must meet
peeking.py     whether a player knows the layouts
report.py      a run as JSON and as text
"""
