import numpy as np
import pyopencl as cl


def smooth(ctx, queue, kernel, values, times):
    n, values = len(values), values.copy()
    for _ in range(times):
        in_buf = cl.Buffer(ctx, cl.mem_flags.READ_WRITE, values.nbytes)
        out_buf = cl.Buffer(ctx, cl.mem_flags.READ_WRITE, values.nbytes)
        cl.enqueue_copy(queue, in_buf, values)
        kernel(queue, ((n + 63) // 64 * 64,), (64,), in_buf, out_buf, np.int32(n))
        cl.enqueue_copy(queue, values, out_buf)
    return values
