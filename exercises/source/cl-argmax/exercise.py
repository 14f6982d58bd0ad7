import numpy as np

from helpers.checking.spec import OpenCL, Out, sizes


def reference(values):
    return [first + np.argmax(values[first : first + 64]) for first in range(0, len(values), 64)]


def cases(rng):
    trials = [(f"n = {n}", rng.normal(-100, 10, n)) for n in sizes(64)]
    trials.append(("many ties", rng.integers(-9, -2, 1000)))
    trials.append(("far below zero", rng.uniform(-3e38, -1e38, 70)))
    for name, values in trials:
        values, n = values.astype(np.float32), len(values)
        launch = OpenCL("argmax", n, 64, values=values, places=Out(reference(values)), n=n)
        advice = "Load each value into local memory once, and run the tree there."
        yield launch.named(name).budget(advice, global_reads=n, atomics=0)
