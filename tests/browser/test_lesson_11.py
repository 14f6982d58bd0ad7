"""Lesson 11 takes a picture through its Upload button."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

from tools.browser import NOTEBOOK

pytestmark = pytest.mark.browser


def test_an_uploaded_picture_is_laid_on_white_and_blurred(lab, tmp_path):
    pixels = np.random.default_rng(11).integers(0, 256, (37, 21, 4), np.uint8)
    pixels[..., 3] = 255
    pixels[:5, :, 3] = 0
    Image.fromarray(pixels).save(tmp_path / "my café.png")

    def cells():
        return lab.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")

    lab.open("11")
    lab.run_all()
    (chooser,) = (i for i, cell in enumerate(cells()) if "FileUpload(" in cell["source"])
    with lab.page.expect_file_chooser() as dialogue:
        lab.cell(chooser).get_by_role("button", name="Upload (0)").click()
    dialogue.value.set_files(tmp_path / "my café.png")
    lab.cell(chooser).get_by_role("button", name="Upload (1)").wait_for()
    lab.run(chooser + 1)
    lab.command("notebook:run-all-below")

    assert not lab.complaints()  # the lesson holds each blur to NumPy's
    (output,) = next(cell for cell in cells() if "load_picture(" in cell["source"])["outputs"]
    shown = np.asarray(Image.open(io.BytesIO(base64.b64decode(output["data"]["image/png"]))))
    assert (shown[:5] == 255).all() and np.array_equal(shown[5:], pixels[5:, :, :3])
