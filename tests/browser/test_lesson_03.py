"""Lesson 03's Julia set, against NumPy."""

import numpy as np
import pytest
from matplotlib import colormaps
from support.peek import plane

pytestmark = pytest.mark.browser

EVERY = 3


def reference(width, height, x0, y0, span, c):
    y, x = np.mgrid[:height:EVERY, :width:EVERY]
    z = x0 + y0 * 1j + ((x - width / 2) - (y - height / 2) * 1j) * span / width
    counts = np.zeros(z.shape)
    for _ in range(256):
        near = abs(z) <= 2
        z[near] = z[near] ** 2 + c
        counts += near
    grey = np.where(counts < 256, 15 + 240 * (counts / 256) ** 0.8, 0).astype(np.uint8)
    return colormaps["magma"]((grey / 255) ** 0.7, bytes=True)[..., :3]


def test_the_julia_set_follows_the_sliders_and_the_mouse(lab):
    lab.open("03")
    lab.run_all()
    (view,) = lab.views()
    c = [-0.79, 0.15]

    def check():
        got = view.pixels()
        expected = reference(got.shape[1], got.shape[0], *plane(lab), complex(*c))
        assert (got[::EVERY, ::EVERY] == expected).all(axis=2).mean() > 0.95
        return got.shape[:2]

    assert check() == (420, 720)
    for part, (slider, fractions) in enumerate(
        zip(view.sliders(), [(0.6, 0.36), (0.4, 0.7)], strict=True)
    ):
        for fraction in fractions:
            c[part] = float(view.slide(slider, fraction).replace("−", "-"))
            check()
    view.drag(50, -30)
    view.zoom()
    check()
    x, y, span = plane(lab)
    assert x < -0.2 and y < -0.1 and span < 2
    view.resize(-51, -33)
    assert check() == (387, 669)  # whole groups along neither axis
    assert not lab.complaints()
