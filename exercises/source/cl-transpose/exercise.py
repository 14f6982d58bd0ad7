import numpy as np

from helpers.checking.spec import OpenCL, Out, shapes


def reference(matrix):
    return matrix.T


def cases(rng):
    for width, height in [*shapes(16, 16), (17, 17)]:
        matrix = rng.standard_normal((height, width), np.float32)
        args = {"in": matrix, "out": Out(reference(matrix)), "width": width, "height": height}
        yield OpenCL("transpose", (width, height), (16, 16), **args)
