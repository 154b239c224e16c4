"""The HTML pages: feedback for each student, and a report on the class. Each is one file, without scripts."""

from .feedback import Pages
from .report import class_report

__all__ = ["Pages", "class_report"]
