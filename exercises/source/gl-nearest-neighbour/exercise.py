import numpy as np

from helpers.checking.spec import GLSL, Out


def reference(position):
    xyz = position[:, :3]
    distance = np.linalg.norm(xyz[:, None] - xyz[None], axis=2)
    np.fill_diagonal(distance, np.inf)
    return distance.min(axis=1)


def cases(rng, group):
    tile = group[0]
    for n in [2 * tile, tile + 1, 2, 2 * tile + 13]:
        position = rng.uniform(-1, 1, (n, 4))
        position[rng.integers(n), :3] *= 0.001  # nearer to the origin than to any other body
        yield GLSL(n, buffers={0: position, 1: Out(reference(position), atol=1e-5)}, n=n)


def review(code):
    return None if "shared" in code else "The distances are right, but keep the shared tile."
