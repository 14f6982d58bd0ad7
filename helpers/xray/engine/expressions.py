"""What each kind of expression does."""

import re

import numpy as np

from helpers.xray.datatypes import (
    BOOL,
    INT,
    STRING,
    ULONG,
    Array,
    Number,
    Pointer,
    Struct,
    number,
)
from helpers.xray.engine.declarations import base_type, written_type
from helpers.xray.engine.initialisers import initial_value
from helpers.xray.engine.locate import locate
from helpers.xray.engine.machine import EXPRESSIONS, Machine, handles
from helpers.xray.engine.operators import binary, common_type, promoted, unary, vector_truth
from helpers.xray.engine.places import Cell, length_of
from helpers.xray.engine.values import (
    Mismatch,
    Value,
    concatenate,
    constant,
    convert,
    parts_of,
    rearrange,
    rebase,
    select,
    taint_from,
    top_bit,
    truth,
)
from helpers.xray.errors import NotAnalysed
from helpers.xray.layout import layout_of
from helpers.xray.syntax.tree import NOTHING, Node

_INTEGER = re.compile(
    r"(0x[0-9a-f]{1,16}|0b[01]{1,64}|0[0-7]{0,22}|[1-9]\d{0,19})(u?l{0,2}|l{1,2}u)"
)
_REAL = re.compile(
    r"((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+|0x[0-9a-f]+\.?[0-9a-f]*p[+-]?\d{1,3})(l?f|h|l|)"
)
_ONE = constant(1)


def _literal(text: str, opencl: bool) -> Value:
    if match := _INTEGER.fullmatch(text):
        digits, suffix = match.groups()
        value = int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
        bases = ["uint", "ulong"] if "u" in suffix else ["int", "long", "ulong"]
        if digits[0] == "0" and "u" not in suffix:
            bases.insert(1, "uint")
        bases = [base for base in bases if "long" in base or "l" not in suffix]
        for base in bases:
            if value <= np.iinfo(number(base, ()).dtype).max or (not opencl and value < 2**32):
                return convert(Value(ULONG, np.array([value], np.uint64)), number(base, ()))
    elif match := _REAL.fullmatch(text):
        digits, suffix = match.groups()
        plain = "double" if opencl else "float"
        base = {"f": "float", "h": "half", "": plain}.get(suffix, "double")
        return constant(float.fromhex(digits) if "x" in digits else float(digits), number(base, ()))
    raise Mismatch(f"{text[:40]} is not a number")


@handles(EXPRESSIONS, "number")
def _number(m: Machine, node: Node) -> Value:
    if node.cache is None:
        node.cache = _literal(node.text.lower(), m.opencl)
    return node.cache


@handles(EXPRESSIONS, "string")
def _string(m: Machine, node: Node) -> Value:
    return Value(STRING, None)


@handles(EXPRESSIONS, "braces", "designated")
def _misplaced(m: Machine, node: Node) -> Value:
    raise Mismatch("these braces do not fit the type")


@handles(EXPRESSIONS, "name", "index", "member", "deref")
def _read(m: Machine, node: Node) -> Value:
    place = locate(m, node)
    if m.opencl and type(place) is Cell and isinstance(place.type, Array):
        return Value(Pointer(place.type.element), place.address)
    return place.read(m, node)


@handles(EXPRESSIONS, "address")
def _address(m: Machine, node: Node) -> Value:
    place = locate(m, node.kids[0])
    if not isinstance(place, Cell):
        raise Mismatch("this has no address")
    return place.pointer()


@handles(EXPRESSIONS, "unary")
def _unary(m: Machine, node: Node) -> Value:
    return unary(node.text, m.evaluate(node.kids[0]), m.opencl)


@handles(EXPRESSIONS, "binary")
def _binary(m: Machine, node: Node) -> Value:
    return binary(node.text, m.evaluate(node.kids[0]), m.evaluate(node.kids[1]), m.opencl)


def _is_vector(value: Value) -> bool:
    return type(value.type) is Number and bool(value.type.shape)


@handles(EXPRESSIONS, "logical")
def _logical(m: Machine, node: Node) -> Value:
    both = node.text == "&&"
    left, mask = m.evaluate(node.kids[0]), m.mask
    if not _is_vector(left):
        holds = m.decide(left, node)
        m.mask = mask.where(holds if both else ~holds)
        if not m.mask.count:
            m.mask = mask
            return Value(BOOL, holds)
    m.enter(node).entered = mask
    right = m.evaluate(node.kids[1])
    m.constructs.pop()
    evaluated, m.mask = m.mask, mask
    combine = np.logical_and if both else np.logical_or
    if _is_vector(left) or _is_vector(right):
        type_ = common_type(left.number, right.number, True)
        holds = combine(convert(left, type_).data, convert(right, type_).data)
        return vector_truth(holds, type_, taint_from((left, right), type_.shape))
    taint = None if right.taint is None else np.where(evaluated.on, right.taint, 0)
    return Value(BOOL, combine(holds, truth(right)), taint)


def _alike(m: Machine, a: Value, b: Value) -> tuple[Value, Value]:
    type_ = b.type if isinstance(b.type, Pointer) else a.type
    if isinstance(a.type, Number) and isinstance(b.type, Number):
        type_ = common_type(a.type, b.type, m.opencl)
        type_ = promoted(type_) if m.opencl else type_
    return convert(a, type_), convert(b, type_)


@handles(EXPRESSIONS, "choose")
def _choose(m: Machine, node: Node) -> Value:
    condition, mask = m.evaluate(node.kids[0]), m.mask
    if _is_vector(condition):
        m.log.use(condition, mask, node.line, "decides a condition")
        pair = _alike(m, m.evaluate(node.kids[1]), m.evaluate(node.kids[2]))
        type_ = number(pair[0].number.base, condition.number.shape)
        return select(top_bit(condition), *(convert(value, type_) for value in pair))
    holds = m.decide(condition, node)
    m.enter(node)
    # A side that no lane takes still runs, touching nothing, for its type.
    m.mask = taken = mask.where(holds)
    yes = m.evaluate(node.kids[1]) if node.kids[1] else condition  # a ?: b
    m.mask = mask.where(~holds)
    no = m.evaluate(node.kids[2])
    m.mask = mask
    m.constructs.pop()
    yes, no = _alike(m, yes, no)
    return yes if taken is mask else select(holds, yes, no) if taken.count else no


@handles(EXPRESSIONS, "comma")
def _comma(m: Machine, node: Node) -> Value:
    return [m.evaluate(kid) for kid in node.kids][-1]


@handles(EXPRESSIONS, "statements")
def _statements(m: Machine, node: Node) -> Value:
    """`({ ...; value; })`, which macros use."""
    *first, last = node.kids[0].kids or (NOTHING,)
    leaves = any(part.kind in ("jump", "goto", "return", "label") for part in node.walk())
    if leaves or last.kind != "evaluate" or not last.kids[0] or not m.mask.count:
        raise NotAnalysed("the X-ray cannot follow this ({ ... })")
    m.scopes.append({})
    for statement in first:
        m.execute(statement)
    value = m.evaluate(last.kids[0])
    m.scopes.pop()
    return value


@handles(EXPRESSIONS, "assign")
def _assign(m: Machine, node: Node) -> Value:
    value = m.evaluate(node.kids[1])
    place = locate(m, node.kids[0])
    value = convert(value, place.type)
    place.write(m, value, node)
    return value


@handles(EXPRESSIONS, "update", "before", "after")
def _update(m: Machine, node: Node) -> Value:
    op, operand = (node.text, m.evaluate(node.kids[1])) if node.kids[1:] else (node.text[0], _ONE)
    place = locate(m, node.kids[0])
    old = place.read(m, node.kids[0])
    new = convert(binary(op, old, operand, m.opencl), place.type)
    place.write(m, new, node)
    return old if node.kind == "after" else new


def _vector(type_: Number, values: list[Value], exact: bool) -> Value:
    if len(values) == 1 and not values[0].number.shape:
        return convert(values[0], type_)
    count, shape = sum(value.number.count for value in values), type_.shape
    if count < type_.count or (exact and count > type_.count):
        raise Mismatch(f"{type_.count} components are needed here, not {count}")
    joined = concatenate(values, type_.base)
    return rearrange(joined, lambda data: data[:, : type_.count].reshape(-1, *shape))


@handles(EXPRESSIONS, "cast")
def _cast(m: Machine, node: Node) -> Value:
    type_, operand = written_type(m, *node.kids[0].kids), node.kids[1]
    if operand.kind == "comma" and isinstance(type_, Number) and type_.shape:
        return _vector(type_, [m.evaluate(kid) for kid in operand.kids], exact=True)
    return initial_value(m, type_, operand)


def _matrix(type_: Number, value: Value) -> Value:
    """A diagonal from a scalar, or another matrix's corner on top of the identity."""
    value = rebase(value, type_.base)
    columns, rows = type_.shape
    data = np.tile(np.eye(columns, rows, dtype=type_.dtype), (len(value.data), 1, 1))
    if value.number.shape:
        corner = value.data[:, :columns, :rows]
        data[:, : corner.shape[1], : corner.shape[2]] = corner
    else:
        data = np.where(data != 0, value.data[:, None, None], data)
    return Value(type_, data, taint_from([value], type_.shape, mixed=True))


@handles(EXPRESSIONS, "construct")
def _construct(m: Machine, node: Node) -> Value:
    if m.opencl:
        raise Mismatch(f"OpenCL C writes ({node.kids[0].text})(...), with the type in brackets")
    type_, values = base_type(m, node.kids[0]), [m.evaluate(kid) for kid in node.kids[1:]]
    if isinstance(type_, Number):
        if len(type_.shape) == 2 and len(values) == 1 and len(values[0].number.shape) != 1:
            return _matrix(type_, values[0])
        return _vector(type_, values, exact=False)
    if isinstance(type_, Array):
        type_ = Array(type_.element, type_.length or len(values))
    if not isinstance(type_, Array | Struct) or not values or len(values) != len(parts_of(type_)):
        raise Mismatch(f"these values do not make a {node.kids[0].text}")
    return Value(type_, [convert(v, part) for v, part in zip(values, parts_of(type_), strict=True)])


@handles(EXPRESSIONS, "sizeof")
def _sizeof(m: Machine, node: Node) -> Value:
    operand, mask = node.kids[0], m.mask
    m.mask = m.grid.nobody
    is_type = operand.kind == "type_name"
    type_ = written_type(m, *operand.kids) if is_type else locate(m, operand).type
    m.mask = mask
    return constant(min(layout_of(type_, "c").size, 2**63), ULONG)


@handles(EXPRESSIONS, "method")
def _length(m: Machine, node: Node) -> Value:
    if node.text != "length":
        raise NotAnalysed(f"the X-ray does not know .{node.text}()")
    place = locate(m, node.kids[0])
    return constant(place.length(m) if isinstance(place, Cell) else length_of(place.type) or 0, INT)
