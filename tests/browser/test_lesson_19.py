"""Lesson 19's deep zoom, in a real JupyterLab."""

import numpy as np
import pytest

pytestmark = pytest.mark.browser


def detail(pixels):
    """The fraction of pixels unlike the one to their left. Failed precision makes it small."""
    return (np.abs(np.diff(pixels.astype(int), axis=1)).max(axis=2) > 16).mean()


def black(pixels):
    return (pixels.max(axis=2) <= 10).mean()


def difference(one, other):
    return np.abs(one.astype(int) - other).mean()


def test_the_view_stays_sharp_and_steerable_at_1e_30(lab):
    lab.open("19")
    lab.run_all()
    assert not lab.complaints()
    (view,) = lab.views()
    start = view.pixels()
    assert detail(start) > 0.3 and black(start) < 0.01

    depth, patience, hue = view.sliders()
    for fraction in (0.3, 0.6):
        before = view.pixels()
        view.slide(hue, fraction)
        assert difference(before, view.pixels()) > 20

    view.resize(-300, -190)  # deep frames are slow on a CPU
    view.slide(depth, 0.0)
    assert black(view.pixels()) > 0.1  # the whole set
    assert float(view.slide(depth, 0.94)) >= 29.5
    deep = view.pixels()
    assert detail(deep) > 0.5 and black(deep) < 0.01

    view.slide(patience, 0.0)
    assert black(view.pixels()) > 0.9
    view.slide(patience, 0.4)
    assert np.array_equal(view.pixels(), deep)

    # A drag of 40 pixels is about 1e-31, and must move the picture by just that.
    view.drag(40, 0)
    moved = view.pixels()
    assert difference(moved[:, 40:], deep[:, :-40]) < difference(moved, deep) / 2
    view.zoom()
    closer = view.pixels()
    assert difference(closer, moved) > 20 and detail(closer) > 0.5
    assert not lab.complaints()
