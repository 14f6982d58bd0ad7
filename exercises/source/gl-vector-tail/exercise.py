import numpy as np

from helpers.checking.spec import GLSL, Out


def reference(samples):
    return np.abs(samples).max()


def cases(rng):
    for n, place in [(259, 256), (1, 0), (7, 6), (1024, 1023), (1030, 1029), (1031, 517)]:
        samples = rng.integers(-9000, 9000, n)
        samples[place] = rng.integers(10_000, 20_000) * (-1) ** place
        stored = np.append(samples, np.full(4 - n % 4, 32_767))
        buffers = {0: stored, 1: Out([reference(samples)])}
        launch = GLSL(64, buffers=buffers, group=(64,), groups=1, n=n)
        advice = "Read whole vectors where you can, and each leftover sample once."
        yield launch.budget(advice, global_reads=n // 4 + 3)
