"""The syntax tree that OpenCL C and GLSL share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from helpers.xray import limits
from helpers.xray.errors import NotAnalysed

Language = Literal["opencl", "glsl"]


class Node:
    """One construct. `grammar.lark` names the kinds, and `parser.py` orders their children.

    `text` is the name, number or operator, and `tags` holds qualifiers. An optional child that
    is absent is `NOTHING`, which is false.
    """

    __slots__ = ("cache", "depth", "kids", "kind", "line", "tags", "text")

    def __init__(
        self, kind: str, line: int, *kids: "Node", text: str = "", tags: tuple[str, ...] = ()
    ) -> None:
        self.kind = kind
        self.line = line
        self.kids = kids
        self.text = text
        self.tags = tags
        self.cache: Any = None
        self.depth: int = 1 + max((kid.depth for kid in kids), default=0)
        if self.depth > limits.TREE_DEPTH:
            raise NotAnalysed(f"the code is nested more than {limits.TREE_DEPTH} deep", line)

    def __bool__(self) -> bool:
        return self.kind != "nothing"

    def walk(self) -> Iterator["Node"]:
        todo = [self]
        while todo:
            node = todo.pop()
            yield node
            todo.extend(reversed(node.kids))

    def root_name(self) -> str | None:
        """The variable in `v`, `v.member` or `v[i].x`."""
        node = self
        while node.kind in ("member", "index"):
            node = node.kids[0]
        return node.text if node.kind == "name" else None


NOTHING = Node("nothing", 0)


@dataclass
class Program:
    language: Language
    root: Node
    #: Definitions by name; GLSL allows overloads.
    functions: dict[str, list[Node]] = field(default_factory=dict)
    #: Names to which `&` is applied somewhere, and which therefore need an address.
    addressed: set[str] = field(default_factory=set)
    #: Expressions that are a whole statement, so that nothing uses their value.
    discarded: set[Node] = field(default_factory=set)
    #: Whether anything is `volatile` or `coherent`, as memory that is waited on must be.
    volatile: bool = False

    def __post_init__(self) -> None:
        for node in self.root.walk():
            if node.kind == "function" and node.kids[3]:
                self.functions.setdefault(node.text, []).append(node)
            elif node.kind == "address" and (name := node.kids[0].root_name()):
                self.addressed.add(name)
            elif node.kind == "evaluate":
                self.discarded.add(node.kids[0])
            if "volatile" in node.tags or "coherent" in node.tags:
                self.volatile = True
