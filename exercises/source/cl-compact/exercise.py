import numpy as np

from helpers.checking.spec import InOut, OpenCL, Out, sizes


def reference(x):
    return x[x > 0]


def cases(rng):
    for n in sizes(64):
        x = rng.standard_normal(n, np.float32)
        x[3::7], x[-1] = 0, 1.5
        kept = Out(reference(x), size=n, any_order=True)
        count = InOut(np.zeros(1, np.uint32), np.uint32([len(reference(x))]))
        launch = OpenCL("keep_positive", n, 64, x=x, kept=kept, count=count, n=n)
        yield launch.budget("Reserve room once for the whole group.", global_atomics=-(-n // 64))
