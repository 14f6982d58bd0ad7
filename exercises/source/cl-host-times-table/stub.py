import numpy as np
import pyopencl as cl


def times_table(ctx, queue, kernel, rows, columns):
    # Your code here.
    raise NotImplementedError
