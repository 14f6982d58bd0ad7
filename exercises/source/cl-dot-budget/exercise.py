import numpy as np

from helpers.checking.spec import OpenCL, Out


def reference(a, b):
    return a @ b  # the four sums must add up to this


def same_total(got, expected):
    if got.sum() != expected.sum():
        return f"The four sums add up to {got.sum():g}, but the dot product is {expected.sum():g}."
    return None


def dot(rng, n):
    a, b = rng.integers(1, 10, (2, n)).astype(np.float32)  # whole numbers add exactly
    sums = Out(np.float32([reference(a, b), 0, 0, 0]), compare=same_total)
    return OpenCL("dot_product", 256, 64, a=a, b=b, sums=sums, n=n)


def cases(rng):
    for n in (1027, 1, 254, 3001):
        yield dot(rng, n)
    advice = "Use coalesced vector loads, add in a register, and fold once for each group."
    yield dot(rng, 8192).budget(
        advice, global_reads=4096, transactions=520, local_writes=512, bank_conflicts=0, atomics=0
    )
