import numpy as np
import pyopencl as cl


def times_table(ctx, queue, kernel, rows, columns):
    out = np.empty((rows, columns), np.int32)
    out_buf = cl.Buffer(ctx, cl.mem_flags.WRITE_ONLY, out.nbytes)
    global_size = (rows + 15) // 16 * 16, (columns + 3) // 4 * 4
    kernel(queue, global_size, (16, 4), out_buf, np.int32(columns), np.int32(rows))
    cl.enqueue_copy(queue, out, out_buf)
    return out
