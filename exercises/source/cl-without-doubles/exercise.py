import re

import numpy as np

from helpers.checking.spec import OpenCL, Out, sizes


def root_gap(x):
    return 1 / (np.sqrt(x + 1) + np.sqrt(x))


def cases(rng):
    for n in sizes(64):
        x = (10 ** rng.uniform(0, 9, n)).astype(np.float32)
        out = Out(root_gap(x.astype(np.float64)), rtol=1e-5, atol=0)
        yield OpenCL("root_gap", n, 64, x=x, out=out, n=n)


def review(code):
    if re.search(r"\b(convert_|as_)?double\d*\b", code):
        return "The results are right, but the kernel still uses double."
    if literal := re.search(r"(?<![\w.])(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?(?![\w.])", code):
        return f"The results are right, but {literal[0]} is a double. Write {literal[0]}f."
    return None
