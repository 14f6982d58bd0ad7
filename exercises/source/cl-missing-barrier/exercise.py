import numpy as np

from helpers.checking.spec import OpenCL, Out


def reference(values, turns):
    rings = values.reshape(-1, 64)
    for _ in range(turns):
        rings = rings + np.roll(rings, -1, axis=1)
    return rings.ravel()


def cases(rng):
    for n, turns in [(64, 1), (192, 3), (128, 0), (64, 8)]:
        values = rng.integers(-1000, 1000, n)
        out = Out(reference(values, turns))
        launch = OpenCL("ring_sums", n, 64, **{"in": values}, out=out, turns=turns)
        yield launch.budget("Keep the ring in local memory.", global_reads=n)
