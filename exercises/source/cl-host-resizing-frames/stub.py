import numpy as np


def film(gl, link, kernel, sizes):
    # Your code here.
    raise NotImplementedError
