"""`export`: the course as a site, as slides, or as a copy for students."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from helpers.errors import CourseError


class Form(StrEnum):
    site = "site"
    slides = "slides"
    students = "students"


def _export(form: Form, target: Path) -> str:
    from helpers.publish import contents, folder, web

    if form is Form.students:
        files = contents.students_copy()
        folder.write(target, files, contents.EXECUTABLE)
        return f"Wrote {len(files)} files, without solutions, to {target}"
    slides = form is Form.slides
    built = web.build(contents.course_files(with_notes=slides), slides=slides)
    folder.write(target, built.files)
    for problem in built.problems:
        typer.echo(problem, err=True)
    return f"Wrote {len(built.files)} files. Open {target / 'index.html'}"


def export(
    form: Annotated[Form, typer.Argument(metavar="site|slides|students", help="What to make.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put it.")],
) -> None:
    """Write pages that need no network and no kernel, or a copy of the course without solutions."""
    try:
        print(_export(form, folder.expanduser()))
    except CourseError as error:
        typer.echo(error, err=True)
        raise typer.Exit(2) from None


def register(app: typer.Typer) -> None:
    app.command()(export)
