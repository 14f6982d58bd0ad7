import numpy as np

from helpers.checking.spec import OpenCL, Out, sizes


def reference(counts):
    tiles = np.split(counts, range(64, len(counts), 64))
    return np.concatenate([np.cumsum(tile, dtype=np.uint32) - tile for tile in tiles])


def cases(rng):
    for n in sizes(64):
        counts = rng.integers(1, 1000 if n < 100 else 10**7, n, np.uint32)
        launch = OpenCL("offsets", n, 64, counts=counts, starts=Out(reference(counts)), n=n)
        yield launch.budget("Load each count once, and share it in local memory.", global_reads=n)
