import numpy as np
import pyopencl as cl


def scaled(ctx, queue, kernel, values, factor):
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    values_buf = cl.Buffer(ctx, flags, hostbuf=np.ascontiguousarray(values, np.float32))
    kernel(queue, (len(values),), None, values_buf, np.float32(factor))
    out = np.empty(len(values), np.float32)
    cl.enqueue_copy(queue, values_buf, out)
    return out
