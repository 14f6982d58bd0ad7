"""How lesson 09's first view feels in a real browser, beside a plain ipywidgets Image.

    python -m benchmarks.live_view [--json] [--seconds 5] [--trials 15]

Both show the lesson's own `draw` at 800×600, as JPEG of the same quality. Input comes 60 times
a second for the frame rate, and one event at a time, from rest, for the delay. "Catching up"
is how long frames keep coming after continuous input stops.
"""

import argparse
import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from playwright.sync_api import Locator

from tools.browser import Lab, Server, chromium

HERE = Path(__file__).parent
GOAL_RATE, GOAL_DELAY_MS = 30, 100


def add_peer(course: Path) -> None:
    """Put the peer's cell at the end of this copy of the lesson."""
    path = next(course.glob("notebooks/09_*.ipynb"))
    notebook = nbformat.read(path, as_version=4)
    source = (HERE / "live_view_peer.ipy").read_text(encoding="utf-8")
    notebook.cells.append(nbformat.v4.new_code_cell(source))
    nbformat.write(notebook, path)


def drive(name: str, kind: str, node: Locator, options: argparse.Namespace) -> dict[str, Any]:
    node.scroll_into_view_if_needed()
    script = (HERE / "live_view.js").read_text(encoding="utf-8")
    settings = {"kind": kind, "seconds": options.seconds, "trials": options.trials}
    result = node.page.evaluate(script, {"node": node.element_handle(), **settings})
    return {
        "name": name,
        "frames_a_second": round(result["rate"], 1),
        "median_delay_ms": round(statistics.median(result["delays"]), 1),
        "worst_delay_ms": round(max(result["delays"]), 1),
        "catching_up_ms": round(result["catchUp"], 1),
    }


def measure(options: argparse.Namespace) -> list[dict[str, Any]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "course")) as server,
        chromium(flags=()) as browser,
        Lab(browser, server) as lab,
    ):
        add_peer(server.root)
        lab.open("09")
        lab.run_all()
        if complaints := lab.complaints():
            raise SystemExit(f"Lesson 09 did not run cleanly: {complaints}")
        view = lab.views()[0]
        if view.pixels().shape != (600, 800, 3):
            raise SystemExit("Lesson 09's first view is no longer 800×600.")
        return [
            drive("live view", "live", view.root, options),
            drive("ipywidgets Image", "image", lab.page.locator(".benchmark-peer"), options),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--seconds", type=float, default=5, help="of continuous input")
    parser.add_argument("--trials", type=int, default=15, help="single inputs, for the delay")
    options = parser.parse_args()
    if options.seconds <= 0 or options.trials < 1:
        parser.error("--seconds and --trials must be above 0")
    rows = measure(options)
    if options.json:
        print(json.dumps({"rows": rows}, indent=1))
        return
    print(f"{'':18}{'frames a second':>16}{'median delay':>15}{'worst':>11}{'catching up':>14}")
    for row in rows:
        print(
            f"{row['name']:18}{row['frames_a_second']:16.1f}{row['median_delay_ms']:12.0f} ms"
            f"{row['worst_delay_ms']:8.0f} ms{row['catching_up_ms']:11.0f} ms"
        )
    print(f"{'goal':18}{f'≥ {GOAL_RATE}':>16}{f'< {GOAL_DELAY_MS} ms':>15}")


if __name__ == "__main__":
    main()
