import numpy as np

from helpers.checking.spec import QUEUE, Buffer, Call, Kernel


def measured_well(runs):
    def verify(result, log):
        calls = [event.call for event in log]
        if calls.count("launch") != runs + 1:
            return (
                f"This launches {calls.count('launch')} times. It should warm up once, and then "
                f"time {runs} more."
            )
        launches = [k for k, call in enumerate(calls) if call == "launch"][1:]
        clocks = [k for k, call in enumerate(calls) if call == "clock"]
        spans = {
            (max(k for k in clocks if k < at), min(k for k in clocks if k > at))
            for at in launches
            if clocks and clocks[0] < at < clocks[-1]
        }
        if len(spans) != runs:
            return "Read the clock before and after each timed launch."
        # The observer's readings differ a little from the answer's, so only the unit is judged.
        ms = [(log[stop].time - log[start].time) * 1e3 for start, stop in spans]
        if not min(ms) / 30 < result < max(ms) * 30:
            return f"The runs took about {np.median(ms):.3g} ms, and this returns {result:.3g}."
        return None

    return verify


def review(code):
    if "median" not in code and "sort" not in code:
        return "Return the median of the runs: one slow run drags a mean up."
    return None


def cases(rng):
    for n, runs in [(256, 5), (64, 9)]:
        x_buf = Buffer(rng.random(n, np.float32))
        call = Call("stopwatch", QUEUE, Kernel("heat.cl"), x_buf, n, runs).allow("xray")
        yield call.verify(measured_well(runs))
