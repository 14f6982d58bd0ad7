"""The live picture. The browser holds the whole scene, so the slider never calls the kernel."""

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from helpers.display import stills
from helpers.display.widgets import watch_cells
from helpers.xray.drawing.geometry import arrange
from helpers.xray.drawing.scene import Scene
from helpers.xray.drawing.still import draw


class _Picture(anywidget.AnyWidget):
    _esm = Path(__file__).with_name("xray.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("xray.css").read_text(encoding="utf-8")

    scene = traitlets.Dict().tag(sync=True)


def _alt(scene: Scene) -> str:
    names = ", ".join(panel["name"] for panel in scene["panels"]) or "no array"
    verdict = scene["verdicts"][0]["text"] if scene["verdicts"] else "No faults found"
    return f"{scene['title']}. Which work-item touches which element of {names}. {verdict}."


def bundle(scene: Scene) -> tuple[dict[str, Any], dict[str, Any]]:
    """MIME data and metadata: the widget, and a still for wherever widgets do not run."""
    scene = arrange(scene)
    scene["alt"] = _alt(scene)
    watch_cells()
    return stills.widget_bundle(_Picture(scene=scene), draw(scene), scene["alt"])
