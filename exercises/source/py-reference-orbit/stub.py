import mpmath
import numpy as np


def pixel_orbit(x, y, width, right, steps):
    # Your code here.
    raise NotImplementedError
