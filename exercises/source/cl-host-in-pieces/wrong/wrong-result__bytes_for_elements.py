import numpy as np
import pyopencl as cl


def cubes(ctx, queue, kernel, x, max_bytes):
    room = max_bytes
    piece_buf = cl.Buffer(ctx, cl.mem_flags.READ_WRITE, min(room, len(x)) * x.itemsize)
    out = np.empty_like(x)
    for start in range(0, len(x), room):
        piece = x[start : start + room]
        cl.enqueue_copy(queue, piece_buf, piece)
        kernel(queue, (len(piece),), None, piece_buf)
        cl.enqueue_copy(queue, out[start : start + room], piece_buf)
    return out
