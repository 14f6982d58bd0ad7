import moderngl
import numpy as np


def minimum(gl, shader, values):
    # Your code here.
    raise NotImplementedError
