"""Lesson 15's galaxies, in a real JupyterLab."""

import numpy as np
import pytest

pytestmark = pytest.mark.browser


def centres(pixels):
    """The mean (row, column) of the red galaxy, and of the blue one."""
    warmth = pixels[..., 0].astype(int) - pixels[..., 2]
    red = (warmth > 30) & (pixels[..., 2] > pixels[..., 1])
    return np.argwhere(red).mean(axis=0), np.argwhere(warmth < -40).mean(axis=0)


def changed(before, after):
    return (np.abs(before.astype(int) - after).max(axis=2) > 16).mean()


def test_the_galaxies_move_and_obey_every_control(lab):
    lab.open("15")
    lab.run_all()
    assert not lab.complaints()
    (view,) = lab.views()
    view.wait_for_frames(3)
    view.pause()

    bodies, method = view.box.locator("select").all()
    with view.changing():
        bodies.select_option(index=0)  # starts again, paused
    start = view.pixels()
    red, blue = centres(start)
    assert red[1] < 0.4 * start.shape[1] and blue[1] > 0.6 * start.shape[1]
    assert start[:20].max() < 20 and start.max() > 240  # a dark sky, and bright cores

    dt, exposure = view.sliders()
    means = []
    for fraction in (0.1, 0.9, 0.5):
        view.slide(exposure, fraction)
        means.append(view.pixels().mean())
    assert means[0] < means[2] < means[1]

    def rows_apart_after_playing():
        view.root.get_by_role("button", name="Play").click()
        view.wait_for_frames(view.frames() + 25)
        view.pause()
        return np.subtract(*centres(view.pixels()))[0]

    assert float(view.slide(dt, 0.5)) == 0
    assert rows_apart_after_playing() == pytest.approx(red[0] - blue[0], abs=3)
    assert float(view.slide(dt, 0.85)) > 0
    assert rows_apart_after_playing() < red[0] - blue[0] - 20  # red swings up, and blue down

    for act in (lambda: view.drag(120, 40), view.zoom):
        before = view.pixels()
        act()
        assert changed(before, view.pixels()) > 0.03

    with view.changing():
        method.select_option(label="Euler")
    before = view.pixels()
    rows_apart_after_playing()
    assert changed(before, view.pixels()) > 0.03

    view.resize(-101, -53)
    after = view.pixels()
    assert after.shape[0] < start.shape[0] and after.max() > 200
    assert not lab.complaints()
