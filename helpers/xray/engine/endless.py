"""Proves that a loop never ends: all that could end it has come back to an earlier state.

Only what can influence the loop's exits counts, so a counter that is merely incremented does not
hide a cycle. A loop that is only long is never reported; the step budget stops that one.
"""

import re
from dataclasses import dataclass, field

import numpy as np

from helpers.xray.datatypes import Number
from helpers.xray.engine.lanes import Data
from helpers.xray.engine.machine import Endless, Machine
from helpers.xray.engine.places import Cell, Variable
from helpers.xray.engine.values import Value
from helpers.xray.errors import Waiting
from helpers.xray.syntax.tree import Node

#: Stands for all of memory among the names of variables.
MEMORY = "*"
_FIRST_LOOK = 16
_WINDOW = 12
_ASSIGNMENTS = ("assign", "update", "before", "after")
_TOUCHES_MEMORY = re.compile(r"atom|vload|vstore|image|tex|async_")
_CROSSES_LANES = re.compile(r"sub_?group|work_group_(?!barrier)|Invocation")
_OUT_PARAMETER = re.compile(r"modf|frexp|sincos|fract|remquo|Carry|Borrow|Extended|compare_exch")


@dataclass
class _Influence:
    """Which names decide whether a loop goes on."""

    m: Machine
    deciding: set[str] = field(default_factory=set)
    flows: list[tuple[set[str], set[str]]] = field(default_factory=list)
    calls: set[str] = field(default_factory=set)

    def in_memory(self, name: str) -> bool:
        return name in self.m.program.addressed or isinstance(self.m.find(name), Cell)

    def expression(self, root: Node, control: set[str]) -> set[str]:
        """What `root` reads, on all of which whatever it assigns is taken to depend."""
        reads, writes, todo, seen = set(control), set(), [root], set()
        while todo:
            for node in todo.pop().walk():
                if node.kind == "name":
                    reads |= {node.text, MEMORY} if self.in_memory(node.text) else {node.text}
                elif node.kind in ("index", "deref"):
                    reads.add(MEMORY)
                elif node.kind in ("initialised", *_ASSIGNMENTS):
                    writes |= self.targets(node.kids[0])
                elif node.kind == "call":
                    self.calls.add(node.text)
                    own = self.m.program.functions.get(node.text, [])
                    if _TOUCHES_MEMORY.search(node.text):
                        reads.add(MEMORY)
                        writes.add(MEMORY)
                    if (own and not self.m.opencl) or _OUT_PARAMETER.search(node.text):
                        writes.update(*map(self.targets, node.kids))
                    if node.text not in seen:
                        seen.add(node.text)
                        todo.extend(own)
        self.flows.append((writes, reads))
        return reads

    def targets(self, node: Node) -> set[str]:
        name = node.text if node.kind in ("declarator", "pointer_to_array") else node.root_name()
        if name is None:
            return {MEMORY}
        indexed = any(part.kind in ("index", "size") for part in node.walk())
        return {name, MEMORY} if indexed or self.in_memory(name) else {name}

    def statement(self, node: Node, control: set[str]) -> None:
        if node.kind in ("jump", "goto", "return"):
            self.deciding |= control
        if node.kind == "block":
            for kid in node.kids:
                self.statement(kid, control)
        elif node.kind in ("if", "switch"):
            control = self.expression(node.kids[0], control)
            for kid in node.kids[1:]:
                self.statement(kid, control)
        elif node.kind == "loop":
            control = self.expression(node.kids[1], control)
            for kid in (node.kids[0], *node.kids[2:]):
                self.statement(kid, control)
        else:
            self.expression(node, control)

    def of_loop(self, loop: Node) -> "_Influence":
        _, condition, step, body = loop.kids
        self.deciding = set(self.expression(condition, set()))
        self.statement(body, set())
        self.statement(step, set())
        while new := [r for w, r in self.flows if w & self.deciding and not r <= self.deciding]:
            self.m.charge(len(self.flows) // 8, loop)
            self.deciding.update(*new)
        return self


def _same(now: Value, then: Value) -> Data:
    """For each lane, whether the two have the same bits."""
    same = np.ones(1, bool)
    if isinstance(now.data, list):
        for a, b in zip(now.data, then.data, strict=True):
            same = same & _same(a, b)
    elif isinstance(now.data, np.ndarray) and now is not then:
        bits = f"u{now.data.dtype.itemsize}"
        equal = now.data.view(bits) == then.data.view(bits)
        same = equal.reshape(len(equal), -1).all(axis=1)
    return same


def _direction(step: Node, name: str) -> int:
    """1 or -1 if all that the step does is to add or subtract a constant. Otherwise 0."""
    if step.kind not in ("before", "after", "update") or step.kids[0].text != name:
        return 0
    if step.kids[0].kind != "name" or not all(
        re.fullmatch(r"[1-9]\d?", k.text) for k in step.kids[1:]
    ):
        return 0
    return {"+": 1, "-": -1}.get(step.text[0], 0)


def _hopeless_counter(m: Machine, loop: Node) -> str | None:
    """Two slips whose cycle is billions of rounds long, and so must be seen in the source."""
    _, test, step, body = loop.kids
    if test.kind != "binary" or test.kids[0].kind != "name":
        return None
    name, bound = test.kids[0].text, test.kids[1]
    counter = m.find(name)
    if not counter or not isinstance(counter.type, Number):
        return None
    if any(node.kind in ("jump", "goto", "return") for node in body.walk()):
        return None
    if counter.type.dtype.kind == "u" and test.text == ">=" and bound.text.lower() in ("0", "0u"):
        return f"{name} is unsigned, so it is never below 0"
    away = {"<": -1, "<=": -1, ">": 1, ">=": 1}.get(test.text)
    if counter.type.base not in ("int", "long") or _direction(step, name) != away:
        return None
    inside = _Influence(m)
    inside.statement(body, set())
    tested = inside.expression(test, set())
    plain = not any(
        node.kind in _ASSIGNMENTS or (node.kind == "call" and not node.text.startswith("get_"))
        for node in bound.walk()
    )
    if not plain or MEMORY in tested or any(writes & tested for writes, _ in inside.flows):
        return None
    if (
        any(node.text == name for node in bound.walk())
        or m.evaluate(bound).number.dtype.kind == "u"
    ):
        return None
    return f"{name} counts {'up' if away == 1 else 'down'}, away from its limit, until it overflows"


class Watch:
    """Brent's cycle search: keep the state at each power of two, and compare a few times after."""

    __slots__ = ("changes", "count", "influence", "loop", "saved", "saved_at")

    def __init__(self, loop: Node) -> None:
        self.loop = loop
        self.saved_at = 0

    def check(self, m: Machine, rounds: int) -> None:
        if rounds < _FIRST_LOOK:
            return
        if not self.saved_at:
            self._begin(m)
        elif rounds <= self.saved_at + _WINDOW or rounds == 2 * self.saved_at:
            self._compare(m)
        if rounds & (rounds - 1) == 0:
            self.saved: list[tuple[Variable, Value]] = [
                (place, place.value)
                for scope in m.scopes
                for name, place in scope.items()
                if name in self.influence.deciding and isinstance(place, Variable)
            ]
            self.saved_at, self.count, self.changes = rounds, m.mask.count, m.memory.changes

    def _begin(self, m: Machine) -> None:
        if self.loop.cache is None:
            found = _Influence(m).of_loop(self.loop)
            self.loop.cache = _Found(found.deciding, found.calls)
        self.influence: _Found = self.loop.cache
        m.memory.watching |= MEMORY in self.influence.deciding
        if why := _hopeless_counter(m, self.loop):
            self._report(m, int(m.mask.lanes[0]), why)

    def _compare(self, m: Machine) -> None:
        deciding, calls = self.influence.deciding, self.influence.calls
        if MEMORY in deciding and m.memory.changes != self.changes:
            return
        stuck = m.mask
        for variable, then in self.saved:
            stuck = stuck.where(_same(variable.value, then))
            if not stuck.count:
                return
        together = MEMORY in deciding or any(map(_CROSSES_LANES.search, calls))
        if together and stuck.count != self.count:
            return
        signalled = m.program.volatile or any("atom" in name.lower() for name in calls)
        if MEMORY in deciding and signalled and not m.mask.full:
            raise Waiting(
                "this loop waits for another work-item, which the X-ray cannot follow, and which "
                "can hang a GPU",
                self.loop.line,
            )
        lane = int(stuck.lanes[0])
        tested = dict.fromkeys(n.text for n in self.loop.kids[1].walk() if n.kind == "name")
        held = {variable.path[0]: variable.value.data for variable, _ in self.saved}
        values = [
            f"{name} = {data[lane % len(data)]:.6g}"
            for name in tested
            if isinstance(data := held.get(name), np.ndarray) and data.ndim == 1
        ]
        why = f"it keeps coming back to {', '.join(values[:4])}"
        self._report(m, lane, why if values else "nothing that could end it changes any more")

    def _report(self, m: Machine, lane: int, why: str) -> None:
        m.log.report("timeout", self.loop.line, f"{m.grid.who(lane)} never leaves this loop: {why}")
        raise Endless


@dataclass(frozen=True)
class _Found:
    deciding: set[str]
    calls: set[str]
