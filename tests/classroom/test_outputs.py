"""`grade` refuses a bad place for its results before it marks, and loses nothing there."""

import os
from pathlib import Path

import pytest
from typer.testing import CliRunner

from helpers.cli import build_app

ANSWER = "in/ada/cl-vector-add.cl"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """The answer is a bare comment, which is judged with no driver."""
    monkeypatch.chdir(tmp_path)
    for name in (ANSWER, "in/bob/cl-vector-add.cl", "file", "site/index.html"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("// mine", encoding="utf-8")


def grade(*arguments):
    return CliRunner().invoke(build_app(), ["grade", *arguments])


def contents():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("in --csv .", "is a folder"),
        ("in --csv file/marks.csv", "a file is in the way"),
        (f"in --csv {ANSWER}", "ends in .csv"),
        ("in --csv marks.xlsx", "ends in .csv"),
        ("in --csv pipe.csv", "special file"),
        ("in --csv link.csv", "a link"),
        ("in --csv marks.csv --feedback file", "a file is in the way"),
        ("in --csv marks.csv --feedback site", "index.html is not from `grade`"),
        ("in --csv marks.csv --feedback in", "a folder of their own"),
        ("in --csv marks.csv --only 99", "Lesson 99 has no exercises"),
        ("in/ada --csv marks.csv", "no folder, zip or notebook"),
        ("file --csv marks.csv", "holds the class"),
        ("nothing --csv marks.csv", "There is no folder nothing"),
    ],
)
def test_a_wrong_call_names_its_cause_and_changes_no_file(call, said):
    os.mkfifo("pipe.csv")
    os.symlink("file", "link.csv")
    before = contents()
    result = grade(*call.split())
    assert result.exit_code == 2 and said in result.stderr
    assert contents() == before


def test_marks_that_were_edited_are_kept_and_others_replaced():
    sheet = Path("new/folder/marks.csv")
    grade("in", "--csv", str(sheet))
    Path("in/late").mkdir()
    assert grade("in", "--csv", str(sheet)).exit_code == 0
    assert list(sheet.parent.glob("*.csv")) == [sheet]

    fresh = sheet.read_bytes()
    sheet.write_bytes(edited := fresh.replace(b"false", b"true"))
    result = grade("in", "--csv", str(sheet))
    [copy] = set(sheet.parent.glob("*.csv")) - {sheet}
    assert (sheet.read_bytes(), copy.read_bytes()) == (fresh, edited)
    assert str(copy) in result.stdout


def test_earlier_results_among_the_submissions_are_no_student():
    grade("in", "--csv", "in/first.csv")
    result = grade("in", "--csv", "second.csv")
    assert "Students: 2." in result.stdout and "first" not in result.stdout


def test_a_class_taken_for_one_student_is_pointed_out():
    Path("download").mkdir()
    Path("in").rename("download/week1")
    assert "If week1 holds the whole class" in grade("download", "--csv", "marks.csv").stdout
