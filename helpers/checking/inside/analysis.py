"""The X-ray, run in the worker so that it too can be stopped, with its results as plain data."""

from typing import Any

_MISSING = "the X-ray is not installed."


def prepare() -> None:
    pass


def describe(text: str, defines: dict[str, str], language: str) -> dict[str, Any]:
    return {"not_analysed": _MISSING}


def opencl(job: dict[str, Any], arrays: dict[Any, Any], outputs: list[Any]) -> dict[str, Any]:
    return {"findings": [], "not_analysed": _MISSING, "arrays": {}}


glsl = opencl
