"""Anything that can be shown, as an 8-bit array with its top row first."""

import io
from typing import Any

import numpy as np
from PIL import Image

FINGERPRINT_GRID = 4


def _read_gl(source: Any) -> np.ndarray:
    width, height = source.size
    if type(source).__name__ == "Framebuffer":
        data = np.frombuffer(source.read(components=4), np.uint8)
    else:
        data = np.frombuffer(source.read(), "u1" if source.dtype == "f1" else source.dtype)
    return data.reshape(height, width, -1)[::-1]  # GL keeps its bottom row first


def to_pixels(picture: Any) -> np.ndarray:
    """An array of (height, width), or of (height, width, 3 or 4) of which alpha is not shown.

    Takes an array (floats 0 to 1, integers 0 to 255, or bool), a moderngl texture or
    framebuffer, or a Pillow image.
    """
    if type(picture).__name__ in ("Texture", "Framebuffer"):
        picture = _read_gl(picture)
    elif isinstance(picture, Image.Image):
        picture = picture.convert("RGB")
    array = np.asarray(picture)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    elif array.ndim == 3 and array.shape[2] == 2:
        array = np.dstack([array, np.zeros_like(array[..., 0])])
    if not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))) or not array.size:
        got = f"the shape {array.shape}" if array.ndim else type(picture).__name__
        raise ValueError(
            "A picture is a texture, a framebuffer, or an array of (height, width) or "
            f"(height, width, 3 or 4), but this is {got}."
        )
    if array.dtype.kind in "fb":
        array = np.fmin(np.fmax(array.astype(np.float32, copy=False), 0), 1) * 255 + 0.5
    elif array.dtype != np.uint8:
        array = array.clip(0, min(255, np.iinfo(array.dtype).max))
    return np.ascontiguousarray(array, np.uint8)


def to_image(pixels: np.ndarray) -> Image.Image:
    if pixels.ndim == 3 and pixels.shape[2] == 4:
        return Image.frombytes("RGB", (pixels.shape[1], pixels.shape[0]), pixels, "raw", "RGBX")
    return Image.fromarray(pixels)


def encode(pixels: np.ndarray, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    to_image(pixels).save(file, kind, **options)
    return file.getvalue()


def fingerprint(pixels: np.ndarray) -> dict[str, list[int]]:
    """The mean and the spread of each channel in a 4×4 grid, in per cent of white.

    It is coarse enough to be the same on every driver, and changes when a kernel is wrong.
    """
    planes = np.atleast_3d(pixels)[..., :3] / np.float32(2.55)
    blocks = [
        block
        for band in np.array_split(planes, FINGERPRINT_GRID, axis=0)
        for block in np.array_split(band, FINGERPRINT_GRID, axis=1)
        if block.size
    ]
    return {
        "mean": [round(mean) for block in blocks for mean in block.mean((0, 1), float).tolist()],
        "spread": [round(float(block.std(dtype=float))) for block in blocks],
    }
