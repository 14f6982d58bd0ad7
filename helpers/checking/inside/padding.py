"""Marked memory on both sides of a buffer, which shows an overrun that the X-ray did not see."""

import numpy as np

#: A multiple of every driver's alignment for buffer offsets.
MARGIN = 16384


def padded(array: np.ndarray, number: int) -> bytes:
    """Each buffer gets its own finite marker: equal ones, or NaNs, would survive being copied."""
    margin = np.full(MARGIN // 4, 7001.25 + 1013.5 * number, np.float32).tobytes()
    return margin + array.tobytes() + margin


def unpadded(before: bytes, after: bytes) -> tuple[bytes, bool]:
    """The buffer's own bytes, and whether a margin was written."""
    intact = after[:MARGIN] == before[:MARGIN] and after[-MARGIN:] == before[-MARGIN:]
    return after[MARGIN:-MARGIN], not intact
