import time

import numpy as np


def stopwatch(queue, kernel, x_buf, n, runs):
    times = []
    for _ in range(runs + 1):
        start = time.perf_counter()
        kernel(queue, (n,), (64,), x_buf).wait()
        times.append(time.perf_counter() - start)
    return np.median(times) * 1e3
# expect: includes the warm-up
