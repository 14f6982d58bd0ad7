import numpy as np

LAMP = np.dtype(
    {
        "names": ["kind", "size", "power", "colour", "flags", "flicker"],
        "formats": ["i4", "2f4", "f4", "3f4", "u4", "f4"],
        "offsets": [0, 4, 12, 16, 28, 32],  # expect: `size`
        "itemsize": 64,
    }
)


def pack(kind, size, power, colour, flags, flicker):
    lamps = np.zeros(len(kind), LAMP)
    for name, column in zip(LAMP.names, (kind, size, power, colour, flags, flicker), strict=True):
        lamps[name] = column
    return lamps.tobytes()
