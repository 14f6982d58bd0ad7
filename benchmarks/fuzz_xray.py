"""Feed the X-ray damaged kernels: `python benchmarks/fuzz_xray.py [--minutes N] [--json]`.

Every input must get a verdict or a clear refusal. The exit status is 1 if any instead surprised
the X-ray, raised, or was slow. `--keep DIR` saves those, and `--first SEED` replays from a seed.
"""

import argparse
import itertools
import json
import sys
import time
from collections import Counter
from pathlib import Path

# In place of this folder, whose own xray.py would hide tests/xray.
sys.path.pop(0)
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from xray import mutations

SLOW_SECONDS = 3.0  # of processor time
OUTCOMES = ("clean", "faults", "refused", "surprise", "raised", "slow")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--first", type=int, default=0, metavar="SEED")
    parser.add_argument("--keep", type=Path, metavar="DIR")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    deadline = time.monotonic() + 60 * options.minutes
    tally, slowest = Counter(dict.fromkeys(("inputs", *OUTCOMES), 0)), 0.0
    for seed in itertools.count(options.first):
        text, language = mutations.mutant(seed)
        start = time.process_time()
        try:
            outcome, details = mutations.outcome(text, language, seed)
        except Exception as error:
            outcome, details = "raised", repr(error)
        seconds = time.process_time() - start
        slowest, slow = max(slowest, seconds), seconds > SLOW_SECONDS
        tally.update({"inputs": 1, outcome: 1, "slow": int(slow)})
        if slow or outcome in ("surprise", "raised"):
            print(f"seed {seed}: {outcome}, {seconds:.1f} s: {details[:200]}", file=sys.stderr)
            if options.keep:
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / f"{seed}.{language}").write_bytes(text.encode())
        if time.monotonic() > deadline:
            break
    results = {**tally, "slowest_seconds": round(slowest, 2)}
    table = "\n".join(f"{name:<16}{value:>10,}" for name, value in results.items())
    print(json.dumps(results) if options.json else table)
    return int(any(tally[bad] for bad in ("surprise", "raised", "slow")))


if __name__ == "__main__":
    sys.exit(main())
