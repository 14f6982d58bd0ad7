import numpy as np

from helpers.checking.spec import InOut, OpenCL, sizes


def reference(pixels, amount):
    return np.clip(pixels.astype(int) + amount, 0, 255).astype(np.uint8)


def cases(rng):
    for n, sign in zip(sizes(64), [1, 1, -1, 1, -1], strict=True):
        pixels = rng.integers(0, 256, n, np.uint8)
        amount = sign * int(rng.integers(70, 180))
        picture = InOut(pixels, reference(pixels, amount))
        yield OpenCL("brighten", n, 64, pixels=picture, amount=amount, n=n)
