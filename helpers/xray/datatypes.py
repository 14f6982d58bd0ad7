"""The types of both languages."""

import math
import re
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

import numpy as np

_DTYPES = {
    "bool": "?", "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4",
    "uint": "u4", "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8",
}  # fmt: skip
#: In an operation on two types, the later one here wins.
RANK = {base: rank for rank, base in enumerate(_DTYPES)}


class Number:
    """A scalar `()`, a vector `(n,)` or a matrix `(columns, rows)`. Make one with `number`."""

    def __init__(self, base: str, shape: tuple[int, ...]) -> None:
        self.base = base
        self.shape = shape
        self.dtype: np.dtype[Any] = np.dtype(_DTYPES[base])
        self.count = math.prod(shape)
        self.is_float = self.dtype.kind == "f"

    def __repr__(self) -> str:
        return self.base + "x".join(map(str, self.shape))


@cache
def number(base: str, shape: tuple[int, ...], /) -> Number:
    return Number(base, shape)


def number_of(dtype: np.dtype[Any], shape: tuple[int, ...]) -> Number:
    return number(_BASES[dtype], shape)


_BASES = {np.dtype(code): base for base, code in _DTYPES.items()}
BOOL, INT, UINT, LONG, ULONG, FLOAT, DOUBLE = (
    number(base, ()) for base in ("bool", "int", "uint", "long", "ulong", "float", "double")
)


@dataclass(frozen=True)
class Pointer:
    target: "Type"


@dataclass(frozen=True)
class Array:
    element: "Type"
    #: None where the size of the buffer decides.
    length: int | None


#: Starts the name that is given to a struct or union inside another that has none.
UNNAMED = "<unnamed>"


@dataclass(eq=False)
class Struct:
    name: str
    members: dict[str, "Type"] = field(default_factory=dict)
    union: bool = False
    packed: bool = False
    alignment: int = 1
    #: The layout settings of a GLSL block's members: offset, align, row_major.
    settings: dict[str, dict[str, int]] = field(default_factory=dict)

    def holder_of(self, name: str) -> str | None:
        """The member that is called `name`, or else the unnamed one that has it inside."""
        if name in self.members:
            return name
        inner = ((k, t) for k, t in self.members.items() if k.startswith(UNNAMED))
        return next((k for k, t in inner if isinstance(t, Struct) and t.holder_of(name)), None)


@dataclass(frozen=True)
class Opaque:
    """An image, a texture, a string or void."""

    name: str


Type = Number | Pointer | Array | Struct | Opaque
VOID, STRING = Opaque("void"), Opaque("string")

_OPENCL_ALIASES = {
    "size_t": "ulong", "ptrdiff_t": "long", "intptr_t": "long", "uintptr_t": "ulong",
    "sampler_t": "uint", "cl_mem_fence_flags": "uint", "event_t": "int", "atomic_flag": "int",
    "memory_order": "int", "memory_scope": "int",
}  # fmt: skip
_OPENCL_ALIASES |= {f"atomic_{base}": base for base in _DTYPES if RANK[base] >= RANK["int"]}
_GLSL_PREFIXES = {
    "": "float", "d": "double", "i": "int", "u": "uint", "b": "bool", "i64": "long", "u64": "ulong",
}  # fmt: skip
_GLSL_SCALARS = {name: name for name in ("bool", "int", "uint", "float", "double")} | {
    "int64_t": "long",
    "uint64_t": "ulong",
}


@lru_cache(maxsize=4096)
def builtin_type(name: str, language: str) -> Type | None:
    if name == "void":
        return VOID
    if language == "opencl":
        match = re.fullmatch(r"([a-z]+)(2|3|4|8|16)?", _OPENCL_ALIASES.get(name, name))
        if match and match[1] in _DTYPES:
            return number(match[1], (int(match[2]),) if match[2] else ())
        return Opaque(name) if re.fullmatch(r"image[123]d(_array|_buffer)?_t", name) else None
    if name in _GLSL_SCALARS:
        return number(_GLSL_SCALARS[name], ())
    if match := re.fullmatch(r"([diub]?|[iu]64)vec([234])", name):
        return number(_GLSL_PREFIXES[match[1]], (int(match[2]),))
    if match := re.fullmatch(r"(d?)mat([234])(?:x([234]))?", name):
        return number(_GLSL_PREFIXES[match[1]], (int(match[2]), int(match[3] or match[2])))
    opaque = r"[iu]?(image|sampler)([123]D|Cube|Buffer|2DRect|2DMS)(Array)?(Shadow)?|atomic_uint"
    return Opaque(name) if re.fullmatch(opaque, name) else None


def spell(type_: Type, language: str) -> str:
    """A type's name as the language writes it."""
    if isinstance(type_, Pointer):
        return spell(type_.target, language) + "*"
    if isinstance(type_, Array):
        head, bracket, rest = spell(type_.element, language).partition("[")
        return f"{head}[{type_.length or ''}]{bracket}{rest}"
    if not isinstance(type_, Number):
        return type_.name
    if language == "opencl" or not type_.shape:
        return repr(type_)
    prefix = next((p for p, base in _GLSL_PREFIXES.items() if base == type_.base), "")
    if len(type_.shape) == 1:
        return f"{prefix}vec{type_.count}"
    columns, rows = type_.shape
    return f"{prefix}mat{columns}" + (f"x{rows}" if rows != columns else "")
