import numpy as np

from helpers.checking.spec import InOut, OpenCL, sizes


def reference(text, wanted):
    return np.count_nonzero(text == wanted)


def cases(rng):
    for n in sizes(64):
        letters = rng.integers(97, 123, 3, np.uint8)
        text, wanted = rng.choice(letters, n), letters[0]
        text[-1] = wanted
        before = int(rng.integers(1, 100))
        count = InOut([before], [before + reference(text, wanted)])
        launch = OpenCL("count_byte", n, 64, text=text, count=count, n=n, wanted=wanted)
        advice = "Count within the group first, and let one work-item pass the subtotal on."
        yield launch.budget(advice, global_atomics=(n + 63) // 64, global_reads=n)
