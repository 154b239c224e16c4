"""Ready-made boards and rubrics for well-known courses.

files.py        which kits there are, and writing one
cs50.py         the kit for CS50's MinesweeperAI
checks.py       the task that marks a CS50 program on a list of cases
cs50_methods.py the cases for `Sentence` and for the two kinds of move
cs50_rules.py   the cases for `add_knowledge`, and the bugs that they tell apart
uci.py          the kit for UC Irvine's MyAI
"""
