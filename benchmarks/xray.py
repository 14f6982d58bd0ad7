"""How long the X-ray takes, and how much memory: `python benchmarks/xray.py [--json]`.

Each row runs in a process of its own. Its time includes parsing, the verdict and the counts, and
its memory is the whole process's peak. Oclgrind, where installed, checks the same reduction.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil

ANSWERS = Path(__file__).resolve().parent.parent / "tests" / "answers"
REDUCTION = ANSWERS / "cl-reduce-sum__ok_interleaved.cl"
ITEMS, GROUP = 65_536, 256
ROWS = {
    "start": ("import, and a first tiny trace", ""),
    "reduction": (f"reduction of {ITEMS:,}", "1 s, 500 MB"),
    "tenfold": (f"reduction of {10 * ITEMS:,}", "10 times the above"),
    "mandelbrot": ("Mandelbrot, 64×64, 1,024 iterations", ""),
    "endless": ("the same with no cap, reported as endless", "2 s"),
}


def reduction(items: int) -> None:
    from helpers import xray

    values = np.random.default_rng(0).random(items, np.float32)
    sums = np.zeros(items // GROUP, np.float32)
    args = (values, sums, xray.Local(4 * GROUP), items)
    trace = xray.opencl(REDUCTION.read_text(encoding="utf-8"), items, GROUP, *args, outputs=[1])
    assert trace.clean and trace.counts.global_reads == items, trace
    assert np.allclose(trace.arrays[1], values.reshape(-1, GROUP).sum(axis=1), rtol=1e-5)


def mandelbrot(file: str, kinds: list[str]) -> None:
    from helpers import xray

    source = (ANSWERS / f"cl-mandelbrot__{file}.cl").read_text(encoding="utf-8")
    args = (np.zeros((64, 64), np.int32), 64, 64, -2.0, -1.5, 3 / 64, 1024)
    trace = xray.opencl(source, (64, 64), (16, 16), *args, outputs=[0])
    assert [f.kind for f in trace.findings] == kinds and not trace.not_analysed, trace


def peak_megabytes() -> float:
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset / 1e6
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(row: str) -> dict[str, Any]:
    work = {
        "start": lambda: reduction(GROUP),
        "reduction": lambda: reduction(ITEMS),
        "tenfold": lambda: reduction(10 * ITEMS),
        "mandelbrot": lambda: mandelbrot("ok_float2_helper_unicode_comments", []),
        "endless": lambda: mandelbrot("no_iteration_cap", ["timeout"]),
    }
    if row != "start":
        from helpers import xray

        xray.describe("kernel void ready() {}", "opencl")
    start, cpu = time.perf_counter(), time.process_time()
    work[row]()
    times = {"seconds": time.perf_counter() - start, "cpu_seconds": time.process_time() - cpu}
    return {"name": ROWS[row][0], **times, "megabytes": peak_megabytes(), "goal": ROWS[row][1]}


def oclgrind() -> dict[str, Any]:
    launch = [
        f"kernel.cl\nreduce_sum\n{ITEMS} 1 1\n{GROUP} 1 1",
        f"<size={4 * ITEMS} float fill=1>\n<size={4 * ITEMS // GROUP} float fill=0>",
        f"<size={4 * GROUP}>\n<size=4 int> {ITEMS}\n",
    ]
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(REDUCTION, Path(folder, "kernel.cl"))
        Path(folder, "run.sim").write_text("\n".join(launch), encoding="utf-8")
        checks = ["--data-races", "--uniform-writes", "--uninitialized"]
        start = time.perf_counter()
        subprocess.run(["oclgrind-kernel", *checks, "run.sim"], cwd=folder, check=True)
    return {"name": f"Oclgrind, reduction of {ITEMS:,}", "seconds": time.perf_counter() - start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--row", choices=ROWS, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.row:
        print(json.dumps(measure(options.row)))
        return
    command = [sys.executable, __file__, "--row"]
    rows = [json.loads(subprocess.check_output([*command, row])) for row in ROWS]
    if shutil.which("oclgrind-kernel"):
        rows.append(oclgrind())
    if options.json:
        print(json.dumps(rows, indent=1))
        return
    print(f"{'':<44}{'seconds':>8}{'CPU s':>8}{'peak MB':>9}  goal")
    for row in rows:
        line = f"{row['name']:<44}{row['seconds']:>8.2f}"
        if "goal" in row:
            line += f"{row['cpu_seconds']:>8.2f}{row['megabytes']:>9.0f}  {row['goal']}"
        print(line)


if __name__ == "__main__":
    main()
