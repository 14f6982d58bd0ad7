import numpy as np

LAMP = np.dtype(
    {
        "names": ["kind", "size", "power", "colour", "flags", "flicker"],
        "formats": ["i4", "2f4", "f4", "3f4", "u4", "f4"],
        "offsets": [0, 8, 16, 32, 48, 52],  # expect: `flags`
        "itemsize": 64,
    }
)


def pack(kind, size, power, colour, flags, flicker):
    lamps = np.zeros(len(kind), LAMP)
    for name, column in zip(LAMP.names, (kind, size, power, colour, flags, flicker), strict=True):
        lamps[name] = column
    return lamps.tobytes()
