"""NumPy's types beside those of OpenCL C and GLSL."""

import re
from typing import Any

import numpy as np

_SCALARS = {
    **{"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"},
    **{"long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"},
}
_VECTORS = {"vec": "float", "ivec": "int", "uvec": "uint", "dvec": "double", "mat": "float"}


def parse(name: str) -> tuple[np.dtype[Any], int] | None:
    """The scalar type and the width of `float`, `int4` or `uvec2`. None for any other type."""
    found = re.fullmatch(r"([a-z]+?)(\d*)", name.replace("unsigned ", "u").strip())
    base = _VECTORS.get(found[1], found[1]) if found else ""
    if not found or base not in _SCALARS:
        return None
    return np.dtype(_SCALARS[base]), int(found[2] or 1)


def c_name(dtype: np.dtype[Any]) -> str:
    return next((name for name, code in _SCALARS.items() if dtype == code), "struct")


def alike(one: np.dtype[Any], other: np.dtype[Any]) -> bool:
    """The same but perhaps for the sign, or beyond comparing."""
    if "V" in (one.kind, other.kind):
        return True
    return one.itemsize == other.itemsize and (one.kind == "f") == (other.kind == "f")


def channels(image: np.ndarray) -> int:
    return 1 if image.ndim == 2 else int(image.shape[-1])


def extent(image: np.ndarray) -> tuple[int, ...]:
    """(width, height) or (width, height, depth)."""
    return tuple(image.shape[: max(2, image.ndim - 1)][::-1])


def image_format(dtype: np.dtype[Any], count: int) -> str:
    """GLSL's format qualifier for texels of `count` channels."""
    suffix = "" if dtype == np.uint8 else {"f": "f", "i": "i", "u": "ui"}[dtype.kind]
    return f"{'rgba'[:count]}{8 * dtype.itemsize}{suffix}"
