import numpy as np

from helpers.checking.spec import GLSL, InOut, sizes


def reference(temperatures):
    return temperatures.min()


def as_floats(got, expected):
    got, expected = (np.uint32(bits).view(np.float32)[0] for bits in (got, expected))
    return None if got == expected else f"It holds the bits of {got:g}, not of {expected:g}."


def cases(rng, group):
    for n, mean in zip(sizes(min(group[0], 32)), (0, 50, -50, 50, 0), strict=False):
        temperatures = rng.normal(mean, 10, n).astype(np.float32)
        start, end = np.float32([[np.inf], [reference(temperatures)]]).view(np.uint32)
        yield GLSL(n, buffers={0: temperatures, 1: InOut(start, end, compare=as_floats)}, n=n)
