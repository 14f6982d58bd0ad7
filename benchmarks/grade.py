"""Time `gpucourse grade` on a made-up class, and watch its memory.

    python -m benchmarks.grade --students 100

Each student hands in a notebook of ten answers, two of them in Python. About a third are known
wrong answers, endless loops included. Every answer is made distinct in its code, so that neither
the journal nor a driver's cache saves any work.
"""

import argparse
import csv
import json
import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from helpers import checking

EXERCISES = [
    *("cl-vector-add", "cl-transpose", "cl-reduce-sum", "cl-histogram", "cl-mandelbrot"),
    *("gl-ssbo-add", "gl-reduce-sum", "gl-gradient", "cl-host-vector-add", "gl-host-dispatch"),
]
UNUSED = {"python": "\nSTUDENT = {0}\n", "c": "\nint student_{0}() {{ return {0}; }}\n"}


def make_class(folder: Path, students: int) -> dict[tuple[str, str], bool]:
    """Write the notebooks, and return which answers should pass."""
    rng, should_pass = random.Random(0), {}
    for number in range(students):
        name, cells = f"student{number:03}", []
        for exercise in map(checking.exercise, EXERCISES):
            right = should_pass[name, exercise.id] = rng.random() > 1 / 3
            files = exercise.folder.glob(f"solution{exercise.suffix}" if right else "wrong/*.*")
            text = rng.choice(sorted(files)).read_text(encoding="utf-8")
            text += UNUSED.get(exercise.language, UNUSED["c"]).format(number)
            cells.append({"cell_type": "code", "source": f"%%check {exercise.id}\n{text}"})
        (folder / f"{name}.ipynb").write_text(json.dumps({"cells": cells}), encoding="utf-8")
    return should_pass


def measure(students: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, sheet = Path(scratch, "class"), Path(scratch, "marks.csv")
        folder.mkdir()
        should_pass = make_class(folder, students)
        command = [sys.executable, "-m", "helpers", "grade", folder, "--csv", sheet, "--seed=1"]
        start, own, everything = time.perf_counter(), 0, 0
        process = psutil.Popen(command, stdout=sys.stderr)
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [p.memory_info().rss for p in (process, *process.children(recursive=True))]
                own, everything = max(own, sizes[0]), max(everything, sum(sizes))
            time.sleep(0.5)
        seconds = time.perf_counter() - start
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file)
            passed = {(row["student"], row["exercise"]): row["passed"] == "true" for row in rows}
    return {
        "answers": len(should_pass),
        "wrong verdicts": sum(passed[key] != right for key, right in should_pass.items()),
        "seconds": round(seconds),
        "peak MB, grade itself": own >> 20,
        "peak MB, with workers": everything >> 20,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[10, 100])
    for size in parser.parse_args().students:
        print(json.dumps(measure(size)), flush=True)
