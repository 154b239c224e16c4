"""One move's exact verdict and risk, from the board alone.

verdicts.py   the verdict, whose rule the referee shares
replies.py    the move in a language model's reply
question.py   the same for the command, the service and `batch`
"""
