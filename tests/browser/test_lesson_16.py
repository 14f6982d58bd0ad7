"""Lesson 16's lantern, in a real JupyterLab."""

import numpy as np
import pytest

pytestmark = pytest.mark.browser


def blue(pixels):
    """The fraction of the picture that shows moonlit tubes."""
    return (pixels[..., 2].astype(int) - pixels[..., 0] > 40).mean()


def changed(before, after):
    return (np.abs(before.astype(int) - after).max(axis=2) > 16).mean()


def test_the_lantern_turns_and_obeys_every_slider(lab):
    lab.open("16")
    lab.run_all()
    assert not lab.complaints()
    (view,) = lab.views()
    start = view.pixels()
    assert blue(start) > 0.04 and start[..., 0].max() > 240 and start[0, 0].max() < 30

    view.drag(110, 30)
    assert changed(start, view.pixels()) > 0.1
    with view.changing():
        view.root.get_by_role("button", name="Reset").click()
    assert np.array_equal(view.pixels(), start)
    view.zoom()
    assert blue(view.pixels()) > 1.5 * blue(start)

    def at_both_ends(slider):
        pictures = []
        for fraction in (0.03, 0.8):
            view.slide(slider, fraction)
            pictures.append(view.pixels())
        return pictures

    waves, solidity, mist, steps = view.sliders()
    assert changed(*at_both_ends(waves)) > 0.2
    glass, solid = at_both_ends(solidity)
    assert blue(glass) < blue(solid) / 4
    assert changed(*at_both_ends(steps)) > 0.1
    thin, thick = at_both_ends(mist)
    assert thick[..., 0].mean() > thin[..., 0].mean() + 10
    assert not lab.complaints()
