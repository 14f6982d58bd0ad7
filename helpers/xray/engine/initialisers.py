"""A variable's first value, from an expression or from a list in braces."""

from collections import deque

from helpers.xray import limits
from helpers.xray.datatypes import Array, Number, Struct, Type
from helpers.xray.engine.machine import Machine
from helpers.xray.engine.values import (
    NO_VALUE,
    Mismatch,
    Value,
    blank,
    concatenate,
    convert,
    parts_of,
    rearrange,
)
from helpers.xray.syntax.tree import Node


def _designated(m: Machine, type_: Array | Struct, entries: deque[Node | Value]) -> int | None:
    """The position that the next entry's `.member =` or `[index] =` names. That is removed."""
    first = entries[0]
    if not isinstance(first, Node) or first.kind != "designated":
        return None
    entries[0] = first.kids[-1]
    if isinstance(type_, Struct) and first.text in type_.members:
        return list(type_.members).index(first.text)
    if isinstance(type_, Array) and not first.text:
        index = m.whole_number(first.kids[0])
        if 0 <= index < (type_.length or limits.AGGREGATE):
            return index
    raise Mismatch(f"there is no {f'member called {first.text}' if first.text else 'such element'}")


def _from_entries(m: Machine, type_: Type, entries: deque[Node | Value]) -> Value:
    """Take one value's worth from the front of a list in braces, whose inner braces C may omit."""
    if isinstance(type_, Number) and type_.shape:
        parts: list[Value] = []
        while entries and sum(part.number.count for part in parts) < type_.count:
            entry = entries.popleft()
            if isinstance(entry, Node) and entry.kind == "braces":
                parts.extend(m.evaluate(kid) for kid in entry.kids)
            else:
                parts.append(m.evaluate(entry) if isinstance(entry, Node) else entry)
        padded = concatenate([*parts, blank(type_)], type_.base)
        count, shape = type_.count, type_.shape
        return rearrange(padded, lambda data: data[:, :count].reshape(-1, *shape))
    if not isinstance(type_, Array | Struct):
        return _entry(m, type_, entries) if entries else blank(type_)
    if isinstance(type_, Array) and type_.length is None:
        values: list[Value] = []
        at = 0
        while entries:
            position = _designated(m, type_, entries)
            at = at if position is None else position
            values += [blank(type_.element)] * (at + 1 - len(values))
            values[at] = _entry(m, type_.element, entries)
            at += 1
        if not values:
            raise Mismatch("an array cannot have 0 elements")
        return Value(Array(type_.element, len(values)), values)
    types, values, at = parts_of(type_), blank(type_).data, 0
    union = isinstance(type_, Struct) and type_.union
    if union and entries:
        values = [NO_VALUE] * len(types)
    while entries:
        position = _designated(m, type_, entries)
        if position is None and at >= (1 if union else len(types)):
            break
        at = at if position is None else position
        values[at] = _entry(m, types[at], entries)
        at += 1
    return Value(type_, values)


def _entry(m: Machine, type_: Type, entries: deque[Node | Value]) -> Value:
    entry = entries.popleft()
    if isinstance(entry, Node):
        if entry.kind == "braces":
            return initial_value(m, type_, entry)
        entry = m.evaluate(entry)
    if isinstance(type_, Array | Struct) and entry.type != type_:
        entries.appendleft(entry)
        return _from_entries(m, type_, entries)
    return convert(entry, type_)


def initial_value(m: Machine, type_: Type, node: Node) -> Value:
    if node.kind != "braces":
        return convert(m.evaluate(node), type_)
    entries: deque[Node | Value] = deque(node.kids)
    value = _from_entries(m, type_, entries)
    if entries:
        raise Mismatch("there are too many values in these braces")
    return value
