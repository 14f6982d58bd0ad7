import numpy as np

from helpers.checking.spec import InOut, OpenCL


def reference(a, x, y):
    return a * x + y


def cases(rng):
    for n, groups in (331, 3), (1, 1), (97, 2), (63, 2), (33, 1):
        x, y = rng.standard_normal((2, n), np.float32)
        a = float(rng.uniform(2, 3))
        yield OpenCL("saxpy", 32 * groups, 32, a=a, x=x, y=InOut(y, reference(a, x, y)), n=n)
