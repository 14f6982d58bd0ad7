import moderngl
import numpy as np


def simulate(gl, kick, drift, position, velocity, dt, steps):
    # Your code here.
    raise NotImplementedError
