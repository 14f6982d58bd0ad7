import numpy as np

from helpers.checking.spec import Local, OpenCL, Out


def reference(values, local_size):
    return np.add.reduceat(values, range(0, len(values), local_size), dtype=np.float64)


def cases(rng):
    for n, group in [(65, 64), (1, 64), (63, 64), (64, 64), (307, 32), (521, 256), (7, 2)]:
        values = rng.uniform(0.5, 2, n).astype(np.float32) * rng.choice([-1, 1, 1], n)
        partial = Out(reference(values, group), atol=2e-3)
        args = {"in": values, "partial": partial, "scratch": Local(group), "n": n}
        yield OpenCL("reduce_sum", n, group, **args).named(f"n = {n} in groups of {group}")
