import moderngl
import numpy as np


def make_volume(gl, shader, width, height, depth):
    # Your code here.
    raise NotImplementedError
