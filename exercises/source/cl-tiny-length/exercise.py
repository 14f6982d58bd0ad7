import re

import numpy as np

from helpers.checking.spec import OpenCL, Out, sizes


def reference(v):
    return np.sqrt((v.astype(np.float64) ** 2).sum(axis=1))


def cases(rng):
    for n in sizes(64):
        v = rng.uniform(0.2, 1, (n, 2)) * rng.choice([-1, 1], (n, 2))
        v *= 10.0 ** rng.integers(-29, 30, (n, 1))
        v[1::7, 0] = v[1::5, 1] = 0
        yield OpenCL("lengths", n, 64, v=v, out=Out(reference(v), rtol=1e-5, atol=0), n=n)


def review(code):
    if re.search(r"\b(convert_|as_)?double\d*\b", code):
        return "The results are right, but the kernel still uses double."
    if literal := re.search(r"(?<![\w.])(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?(?![\w.])", code):
        return f"The results are right, but {literal[0]} is a double. Write {literal[0]}f."
    return None
