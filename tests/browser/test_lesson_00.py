"""Lesson 00's live Mandelbrot, against NumPy."""

import numpy as np
import pytest
from support.peek import plane

pytestmark = pytest.mark.browser

WIDTH, HEIGHT, EVERY = 768, 432, 4


def reference(x0, y0, span, hue, limit):
    y, x = np.mgrid[:HEIGHT:EVERY, :WIDTH:EVERY]
    c = x0 + y0 * 1j + ((x - WIDTH // 2) - (y - HEIGHT // 2) * 1j) * span / WIDTH
    z, count = c.copy(), np.zeros(c.shape)
    for _ in range(limit):
        near = abs(z) < 16
        z[near] = z[near] ** 2 + c[near]
        count += near
    time = np.maximum(count + 3 - np.log2(np.log2(np.maximum(abs(z), 16) ** 2)), 0)[..., None]
    colour = 0.5 - 0.5 * np.cos(0.62 * np.sqrt(time) + hue + [-0.9, -0.45, 0.1])
    return 255 * colour * (abs(z) >= 16)[..., None]


def test_the_mandelbrot_follows_the_mouse_and_the_sliders(lab):
    lab.open("00")
    lab.run_all()
    (view,) = lab.views()
    settings = {"hue": 0.0, "limit": 500}

    def check():
        got = view.pixels()[::EVERY, ::EVERY]
        assert (abs(got - reference(*plane(lab), **settings)).max(axis=2) < 3).mean() > 0.98

    check()
    view.drag(-60, 40)
    check()
    assert plane(lab) == pytest.approx((-0.7 + 60 * 4.2 / WIDTH, 40 * 4.2 / WIDTH, 4.2), abs=0.01)
    view.zoom()
    check()
    assert plane(lab)[2] < 2.5
    for name, slider in zip(settings, view.sliders(), strict=True):
        for fraction in (0.5, 0.02):
            settings[name] = type(settings[name])(view.slide(slider, fraction))
            check()
    assert not lab.complaints()
