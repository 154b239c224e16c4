"""Running students' programs, so that their results can be marked.

A task says what it wants run as some `Trial`s, and is later given a `Run` of each. A run holds what the program did,
and nothing of the marks, so it is kept from one grading to the next.

    model.py     trials and runs
    program.py   one student's program, ready to answer and to play
    running.py   the whole class, side by side and then alone
    store.py     the runs that are kept in the output folder
"""
