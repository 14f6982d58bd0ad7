import numpy as np

from helpers.checking.spec import OpenCL, Out, sizes


def reference(x):
    tiles = np.split(x, range(64, len(x), 64))
    return np.concatenate([np.maximum.accumulate(tile) for tile in tiles])


def cases(rng):
    for n in sizes(64):
        x = rng.standard_normal(n, np.float32) - 3
        yield OpenCL("running_max", n, 64, x=x, best=Out(reference(x)), n=n)
