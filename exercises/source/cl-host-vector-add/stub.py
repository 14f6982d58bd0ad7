import numpy as np
import pyopencl as cl


def add(ctx, queue, kernel, a, b, scale):
    # Your code here.
    raise NotImplementedError
