import moderngl
import numpy as np


def double(gl, shader, values):
    # Your code here.
    raise NotImplementedError
