import numpy as np
import pyopencl as cl


def cubes(ctx, queue, kernel, x, max_bytes):
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    pieces = np.array_split(x.copy(), -(-len(x) // (max_bytes // 4)))
    for piece in pieces:
        piece_buf = cl.Buffer(ctx, flags, hostbuf=piece)
        kernel(queue, piece.shape, None, piece_buf)
        cl.enqueue_copy(queue, piece, piece_buf)
    return np.concatenate(pieces)
