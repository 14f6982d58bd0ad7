import numpy as np
import pyopencl as cl


def cubes(ctx, queue, kernel, x, max_bytes):
    # Your code here.
    raise NotImplementedError
