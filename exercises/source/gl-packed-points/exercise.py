import numpy as np

from helpers.checking.spec import GLSL, Out, sizes


def reference(points):
    return np.linalg.norm(points, axis=1)


def cases(rng, group):
    for n in sizes(group[0]):
        points = rng.standard_normal((n, 3), np.float32)
        yield GLSL(n, buffers={0: points, 1: Out(reference(points))}, n=n)
