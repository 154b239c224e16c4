"""Grading what students' programs printed. Their code is never run.

classes.py grades a whole class. It loads the boards with tasks.py, the terms with rubric.py and the students' files
with submissions/. marking.py marks one student, through each board's task: positions.py, problems.py or games.py.
pages/, exports.py and gradebook.py write the results into the folder that outfolder.py keeps.
"""
