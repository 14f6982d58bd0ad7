import numpy as np

from helpers.checking.spec import OpenCL, Out, sizes


def reference(a, b):
    return a + b


def cases(rng):
    for n in sizes(64):
        a, b = rng.standard_normal((2, n), np.float32)
        yield OpenCL("vector_add", n, 64, a=a, b=b, out=Out(reference(a, b)), n=n)
