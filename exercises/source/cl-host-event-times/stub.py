import pyopencl as cl


def device_times(queue, kernel, x_buf, n, runs):
    # Your code here.
    raise NotImplementedError
