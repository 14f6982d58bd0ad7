import numpy as np

from helpers.checking.spec import OpenCL, Out, shapes


def reference(picture):
    return 255 - picture


def cases(rng):
    for width, height in shapes(16, 4):
        picture = rng.integers(0, 256, (height, width), np.uint8)
        arrays = {"in": picture, "out": Out(reference(picture))}
        yield OpenCL("negative", (width, height), (16, 4), **arrays, width=width, height=height)
