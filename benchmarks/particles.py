"""Lesson 15's live frame rate in Chromium: `python -m benchmarks.particles [--json]`."""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from tools.browser import Lab, Server, View, chromium

BODIES = 2048
GOAL = 20  # frames a second
ROUNDS = 3


def frame_rate(view: View, seconds: float) -> float:
    """Frames painted a second, counted by the page itself."""
    first, start = view.frames(), time.perf_counter()
    view.page.wait_for_timeout(seconds * 1000)
    return (view.frames() - first) / (time.perf_counter() - start)


def measure(seconds: float) -> dict[str, object]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "course") as server,
        chromium(flags=()) as browser,
        Lab(browser, server) as lab,
    ):
        lab.open("15")
        lab.run_all()
        if complaints := lab.complaints():
            raise SystemExit(f"Lesson 15 did not run cleanly: {complaints}")
        (view,) = lab.views()
        view.box.locator("select").first.select_option(label=str(BODIES))
        view.wait_for_frames(20)
        rates = [frame_rate(view, seconds) for _ in range(ROUNDS)]
        height, width, _ = view.pixels(at_rest=False).shape
        renderer = lab.output(1).removeprefix("renderer:").strip()
    return {
        "renderer": renderer,
        "bodies": BODIES,
        "size": f"{width}×{height}",
        "frames a second": round(statistics.median(rates), 1),
        "slowest round": round(min(rates), 1),
        "fastest round": round(max(rates), 1),
        "goal": GOAL,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--seconds", type=float, default=3, help="the length of each round")
    options = parser.parse_args()
    result = measure(options.seconds)
    if options.json:
        print(json.dumps(result, indent=2))
    else:
        print("\n".join(f"{name:18}{value}" for name, value in result.items()))


if __name__ == "__main__":
    main()
