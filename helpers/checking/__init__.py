"""Judges answers to the exercises. The notebook, the command line and CI all call `check`."""

from helpers.checking.catalogue import Exercise, ExerciseError, exercise, exercises
from helpers.checking.judge import check
from helpers.checking.report import Report
from helpers.checking.worker import Worker

__all__ = ["Exercise", "ExerciseError", "Report", "Worker", "check", "exercise", "exercises"]
