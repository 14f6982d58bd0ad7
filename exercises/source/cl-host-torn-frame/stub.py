import numpy as np


def paint(gl, queue, kernel, pixels, texture, phase):
    width, height = texture.size
    size = (width + 15) // 16 * 16, (height + 3) // 4 * 4
    pixels.acquire()
    kernel(queue, size, (16, 4), pixels.cl, np.int32(width), np.int32(height), np.int32(phase))
    texture.write(pixels.gl)
    pixels.release()
