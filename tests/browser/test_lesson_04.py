"""Lesson 04's animation, its `@interact` and its group-count sliders, against NumPy."""

import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support.peek import peek

from tools.browser import PATIENCE_MS, slide

pytestmark = pytest.mark.browser

Y, X = np.mgrid[:480, :640][:, ::-1]  # OpenGL's row 0 is at the bottom
P = ((2 * X - 640) + (2 * Y - 480) * 1j) / 480


def diamond(side, groups_x, groups_y):
    t = np.clip(abs(abs(P.real) + abs(P.imag) - 1) / 0.005, 0, 1)[..., None]
    fade = t * t * (3 - 2 * t)
    painted = (side * groups_x > X) & (side * groups_y > Y)
    colour = (1 - fade) * [1, 0.8, 0.1] + fade * 0.1
    return 255 * np.where(painted[..., None], colour, [0, 0.45, 0.7])


def spiral(time, twist):
    colour = np.full((480, 640, 3), [0.02, 0.02, 0.06])
    for k in range(24):
        p, size = P * np.exp(1j * k * twist * np.cos(time)), 0.89**k
        away = abs(abs(p.real) + abs(p.imag) - size)[..., None]
        ink = 0.5 + 0.5 * np.cos(0.17 * k + np.array([-0.6, 1.2, 3.0]))
        colour += ink / (1 + 200 * away / size)
    return 255 * colour.clip(0, 1)


def check_animation(lab, view):
    view.wait_for_frames(8)
    expect(view.root).to_contain_text("frames a second", timeout=PATIENCE_MS)
    view.pause()
    (slider,) = view.sliders()
    for fraction in (0.6, 0.2, 0.9):
        twist = float(view.slide(slider, fraction))
        got, time = view.pixels(), peek(lab, "spiral['time'].value")
        assert time > 0
        assert abs(got - spiral(time, twist)).max() < 3


def check_interact(lab):
    """From its second event on, a slider's callback may land on a thread with no GL context."""
    box = lab.page.locator(".widget-interact")
    slider, image = box.locator(".widget-slider"), box.locator("img")
    for fraction in (0.05, 0.5, 0.8):
        slide(slider, fraction)
        expected = spiral(float(slider.locator(".widget-readout").inner_text()), 0.4)
        while True:  # a drag also draws the values that it passes
            source = image.get_attribute("src")
            got = Image.open(io.BytesIO(base64.b64decode(source.split(",")[1]))).convert("RGB")
            if abs(np.asarray(got) - expected).mean() < 2.5:  # JPEG's own error is about 2
                break
            expect(image).not_to_have_attribute("src", source, timeout=PATIENCE_MS)


def check_group_counts(view):
    settings = [16, 20, 15]
    assert abs(view.pixels() - diamond(*settings)).max() < 1.5
    sliders = view.sliders()
    moves = [(0, 1.0), (0, 0.5), (1, 0.7), (1, 1.0), (2, 0.6), (2, 1.0), (0, 0.0)]
    for index, fraction in moves:
        settings[index] = int(view.slide(sliders[index], fraction))
        assert abs(view.pixels() - diamond(*settings)).max() < 1.5, settings
    assert settings == [1, 80, 60]


def test_every_slider_gives_numpys_pixels(lab):
    lab.open("04")
    lab.run_all()
    animation, group_counts = lab.views(2)
    check_animation(lab, animation)
    check_interact(lab)
    check_group_counts(group_counts)
    assert not lab.complaints()
