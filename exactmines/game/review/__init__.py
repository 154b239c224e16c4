"""The referee's verdicts on a game that is already played. `exactmines review` and the grading of logs share them.

recordings.py   a file to a layout and its steps
mouse.py        a replay's clicks to steps
replaying.py    playing the steps again, with a verdict on each
reviewing.py    adding each guess's risk, the best guess, and the reason that was missed
scores.py       3BV, efficiency and time
lessons.py      what many games add up to
report.py       a review as text and JSON
page.py         a review as a page that steps through the game
"""
