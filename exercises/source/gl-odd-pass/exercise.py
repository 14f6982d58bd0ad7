import numpy as np

from helpers.checking.spec import GLSL, Out


def reference(source):
    return np.maximum.reduceat(source, range(0, len(source), 3))


def cases(rng):
    for n, mean in [(4, 0), (1, -50), (191, -50), (192, 0), (193, 50), (599, -1e35)]:
        source = rng.normal(mean, max(10, abs(mean) / 10), n).astype(np.float32)
        yield GLSL((n + 2) // 3, buffers={0: source, 1: Out(reference(source))}, n=n)
