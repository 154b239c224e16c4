"""Grades as the bytes of files. The same grades always give the same bytes."""

from .autograders import gradescope_results, prairielearn_results
from .gradebook import Gradebook
from .tables import grades_csv, grades_json, page_names

__all__ = ["Gradebook", "grades_csv", "grades_json", "gradescope_results", "page_names", "prairielearn_results"]
