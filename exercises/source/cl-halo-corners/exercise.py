import numpy as np

from helpers.checking.spec import OpenCL, Out, shapes


def reference(picture):
    squares = np.lib.stride_tricks.sliding_window_view(np.pad(picture, 1, "edge"), (3, 3))
    return squares.max(axis=(2, 3))


def cases(rng):
    for width, height in [*shapes(8, 8), (41, 33)]:
        picture = rng.integers(-1000, 1000, (height, width))
        args = {"in": picture, "out": Out(reference(picture)), "width": width, "height": height}
        groups = ((width + 7) // 8) * ((height + 7) // 8)
        launch = OpenCL("dilate", (width, height), (8, 8), **args)
        yield launch.budget("Load each word of the tile once.", global_reads=100 * groups)
