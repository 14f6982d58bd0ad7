"""Finds a built-in function by name."""

import inspect
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from helpers.xray.engine.machine import F, Machine
from helpers.xray.engine.values import Mismatch, Value
from helpers.xray.errors import NotAnalysed
from helpers.xray.syntax.tree import Node


class _Builtin(NamedTuple):
    function: Callable[..., Value]
    lazy: bool
    counts: range


_PATTERNS: dict[str, list[tuple[str, _Builtin]]] = {"opencl": [], "glsl": []}


def builtin(opencl: str = "", glsl: str = "", lazy: bool = False) -> Callable[[F], F]:
    """Register `function(machine, call, *arguments)` for the names that match a pattern.

    A `lazy` function gets its arguments as nodes, so that it can assign to them.
    """

    def register(function: F) -> F:
        parameters = list(inspect.signature(function).parameters.values())[2:]
        named = [p for p in parameters if p.kind is not p.VAR_POSITIONAL]
        least = sum(p.default is p.empty for p in named)
        most = len(named) if len(named) == len(parameters) else 1 << 20
        for language, pattern in (("opencl", opencl), ("glsl", glsl)):
            _PATTERNS[language].append((pattern, _Builtin(function, lazy, range(least, most + 1))))
        return function

    return register


@lru_cache(maxsize=1024)
def _find(name: str, language: str) -> _Builtin | None:
    return next((b for pattern, b in _PATTERNS[language] if re.fullmatch(pattern, name)), None)


def call_builtin(m: Machine, call: Node) -> Value:
    found = _find(call.text, m.program.language)
    if found is None:
        raise NotAnalysed(f"the X-ray does not know the function {call.text}", call.line)
    if len(call.kids) not in found.counts:
        raise wrong_arguments(call)
    arguments = call.kids if found.lazy else [m.evaluate(kid) for kid in call.kids]
    return found.function(m, call, *arguments)


def wrong_arguments(call: Node) -> Mismatch:
    return Mismatch(f"{call.text} does not take these arguments")
