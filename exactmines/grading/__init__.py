"""Grading what students' programs printed, or what they do when we run them.

classes.py grades a whole class. It loads the boards with tasks.py, the terms with rubric.py and the students' files
with submissions/. If it is asked to, programs/ runs their programs. marking.py marks one student, through each board's
task: positions.py, problems.py, games.py or series.py. pages/, exports.py and gradebook.py write the results into the
folder that outfolder.py keeps.
"""
