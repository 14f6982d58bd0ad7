import numpy as np

from helpers.checking.spec import GLSL, Out


def reference(position):
    xyz = position[:, :3]
    distance = np.linalg.norm(xyz[:, None] - xyz[None], axis=2)
    np.fill_diagonal(distance, np.inf)
    return distance.min(axis=1)


def cases(rng, group):
    tile = group[0]
    for n, scale in [(2 * tile, 1), (tile + 1, 1), (2, 1e5), (2 * tile + 13, 1)]:
        position = rng.uniform(-1, 1, (n, 4))
        near, other = rng.permutation(n)[:2]
        position[near, :3] *= 0.001  # nearer to the origin than to any other body
        if n > 2 * tile:
            position[other, :3] = 0  # a real body, where padding would be
        position[:, :3] *= scale
        nearest = Out(reference(position), atol=1e-5 * scale)
        launch = GLSL(n, buffers={0: position, 1: nearest}, n=n)
        reads = -(-n // tile) * (n + 3 * tile)
        yield launch.budget("Keep the shared tile, and read the bodies there.", global_reads=reads)
