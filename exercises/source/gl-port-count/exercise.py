import numpy as np

from helpers.checking.spec import GLSL, InOut, sizes


def reference(x, threshold):
    return np.count_nonzero(x > threshold)


def cases(rng):
    for n in sizes(64):
        x = rng.standard_normal(n, np.float32)
        threshold = float(np.float32(rng.uniform(-0.8, -0.2)))
        total = InOut(np.zeros(1, np.uint32), np.uint32([reference(x, threshold)]))
        launch = GLSL(n, buffers={0: x, 1: total}, group=(64,), n=n, threshold=threshold)
        advice = "Count in shared memory, and let one work-item add the group's count."
        yield launch.budget(advice, global_atomics=(n + 63) // 64)
