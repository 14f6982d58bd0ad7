"""Places a scene's panels and ticks, so that the live picture and the still agree."""

import math

from helpers.xray.drawing.scene import Scene

WIDTH = 960
#: The box that holds the panels, inside a chart of WIDTH × HEIGHT pixels.
LEFT, RIGHT, TOP, BOTTOM, HEIGHT = 70, 930, 22, 246, 282
_GAP = 24


def _ticks(low: int, high: int, most: int) -> list[int]:
    """Powers of two apart, as warps and groups are."""
    step = 2 ** max(math.ceil(math.log2((high - low + 1) / max(most, 1))), 0)
    return list(range(-(-low // step) * step, high + 1, step)) or [low]


def arrange(scene: Scene) -> Scene:
    panels, rows, size = scene["panels"], len(scene["rows"]), scene["groupSize"]
    weights = [min(max(math.sqrt(p["high"] - p["low"] + 1), 4.5), 9) for p in panels]
    room, x = RIGHT - LEFT - _GAP * (len(panels) - 1), float(LEFT)
    for panel, weight in zip(panels, weights, strict=True):
        width = min(room * weight / sum(weights), 620)
        span = panel["high"] - panel["low"] + 1
        digits = len(str(panel["high"]))
        ticks = _ticks(panel["low"], panel["high"], int(width / (26 + 7 * digits)))
        cell = min((width - 12) / span, (BOTTOM - TOP - 12) / rows)
        panel |= {"x": x, "width": width, "ticks": ticks, "size": min(max(cell * 1.1, 3.6), 12)}
        x += width + _GAP
    each = _ticks(0, min(size, rows) - 1, 8 // len(scene["groups"]))
    ticks = [start + row for start in range(0, rows, size) for row in each]
    box = {"width": WIDTH, "height": HEIGHT, "top": TOP, "bottom": BOTTOM, "left": LEFT}
    return scene | {"box": box, "rowTicks": ticks[:: -(-len(ticks) // 10)]}
