"""Whose files are whose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from helpers.classroom.archives import CHECKPOINTS, File

_MOODLE = re.compile(
    r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<file>.*)", re.DOTALL
)
_CANVAS = re.compile(
    r"(?P<name>[^_]+)_(?i:late_)?(?P<id>\d{3,})_(?:question_\d+_)?\d{3,}_(?P<file>.+)", re.DOTALL
)
_WHOLE_SUBMISSION = re.compile(
    r"(?is)(.+?)\.(?:ipynb(?:\.txt|\.json)?|zip|rar|7z|tgz|tar(?:\.\w+)?)"
)


@dataclass(frozen=True)
class Student:
    name: str
    files: list[File]


def own_name(file_name: str) -> str:
    """A file's name without what Moodle or Canvas put in front of it."""
    found = _MOODLE.fullmatch(file_name) or _CANVAS.fullmatch(file_name)
    return found["file"] if found and found["file"] else file_name


def _owner(file: File) -> tuple[str, str] | None:
    """A name, and the number that tells namesakes apart."""
    top, is_folder = file.parts[0], len(file.parts) > 1
    if found := _MOODLE.fullmatch(top) or _CANVAS.fullmatch(top):
        return found["name"], found["id"]
    if is_folder:
        return top, ""
    whole = _WHOLE_SUBMISSION.fullmatch(top)
    return (whole[1], "") if whole else None


def find_students(files: Iterable[File]) -> tuple[list[Student], list[File]]:
    """The students in order of name, and the files that belong to nobody."""
    owned: dict[tuple[str, str], list[File]] = defaultdict(list)
    strays = []
    for file in files:
        if not file.parts or file.parts[0] == CHECKPOINTS:
            continue
        if owner := _owner(file):
            owned[owner].append(file)
        else:
            strays.append(file)
    sharing = Counter(name for name, _ in owned)
    students = [
        Student(f"{name} ({id})" if id and sharing[name] > 1 else name, sorted(files, key=str))
        for (name, id), files in owned.items()
    ]
    return sorted(students, key=lambda student: (student.name.casefold(), student.name)), strays
