import moderngl
import numpy as np


def paint(gl, shader, width, height):
    # Your code here.
    raise NotImplementedError
