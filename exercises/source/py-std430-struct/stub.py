import numpy as np


def pack(kind, size, power, colour, flags, flicker):
    # Your code here.
    raise NotImplementedError
