"""Control flow. Every branch runs, under the mask of the lanes that take it."""

from helpers.xray.engine.endless import Watch
from helpers.xray.engine.lanes import Mask
from helpers.xray.engine.machine import STATEMENTS, Construct, Machine, handles
from helpers.xray.engine.operators import binary
from helpers.xray.engine.values import Mismatch, convert, select
from helpers.xray.errors import NotAnalysed
from helpers.xray.syntax.tree import NOTHING, Node


@handles(STATEMENTS, "evaluate")
def _evaluate(m: Machine, node: Node) -> None:
    if node.kids[0]:
        m.occupy()
        m.evaluate(node.kids[0])


def _run_block(m: Machine, block: Node, cases: dict[Node, Mask]) -> None:
    """Lanes join at the labels they were sent to. A goto may send them back to an earlier one."""
    waiting, whole = m.frames[-1].waiting, m.constructs[-1].entered
    m.scopes.append({})
    statements = block.kids
    while statements:
        for node in statements:
            if node.kind != "label":
                if m.mask.count:
                    m.execute(node)
                elif node.kind == "declaration" and (cases or waiting):
                    _declare_only(m, node)
            elif node.text not in ("case", "default"):
                m.mask = m.mask.join(waiting.pop(node.text, m.grid.nobody))
            elif m.constructs[-1].node.kids[-1] is block:
                m.mask = m.mask.join(cases.pop(node, m.grid.nobody), whole)
            else:
                raise NotAnalysed("the X-ray needs each case directly in its switch", node.line)
        labels = waiting and [n for n in statements if n.kind == "label" and n.text in waiting]
        if not labels:
            break
        m.frames[-1].rounds.update(labels)
        # The lanes that are through wait at the end while the others go round again.
        m.charge(len(statements), block)
        cases[block] = cases.get(block, m.grid.nobody).join(m.mask)
        m.mask = m.grid.nobody
    if cases:
        m.mask = m.mask.join(cases.pop(block, m.grid.nobody))
    m.scopes.pop()


def _declare_only(m: Machine, node: Node) -> None:
    """A jump passes over this declaration, but what follows the label may use its names."""
    specifiers, *declarators = node.kids
    bare = [
        Node("initialised", each.line, each.kids[0], NOTHING)
        for each in declarators
        if each.kids[0].text not in m.scopes[-1] and not each.kids[0].kids
    ]
    m.execute(Node("declaration", node.line, specifiers, *bare))


@handles(STATEMENTS, "block")
def _block(m: Machine, node: Node) -> None:
    _run_block(m, node, {})


@handles(STATEMENTS, "if")
def _if(m: Machine, node: Node) -> None:
    condition, then, otherwise = node.kids
    m.occupy()
    holds, entered = m.decide(m.evaluate(condition), condition), m.mask
    taken = entered.where(holds)
    rest = m.grid.nobody if taken is entered else entered.where(~holds) if taken.count else entered
    m.enter(node)
    if taken.count:
        m.mask = taken
        m.execute(then)
        taken = m.mask
    if rest.count and otherwise:
        m.mask = rest
        m.execute(otherwise)
        rest = m.mask
    m.constructs.pop()
    m.mask = taken.join(rest, entered)


@handles(STATEMENTS, "loop")
def _loop(m: Machine, node: Node) -> None:
    start, condition, step, body = node.kids
    m.scopes.append({})
    if start:
        m.execute(start)
    loop, watch, nobody = m.enter(node), Watch(node), m.grid.nobody
    while m.mask.count:
        if condition and (loop.rounds or node.text != "do"):
            m.occupy()
            holds, before = m.decide(m.evaluate(condition), condition), m.mask
            m.mask = before.where(holds)
            if m.mask is not before:
                loop.broken = loop.broken.join(before.where(~holds), loop.entered)
                if not m.mask.count:
                    break
        watch.check(m, loop.rounds)
        loop.rounds += 1
        m.steps += 1
        before = m.mask
        m.execute(body)
        m.mask, loop.continued = m.mask.join(loop.continued, before), nobody
        if step and m.mask.count:
            m.evaluate(step)
    m.mask = loop.broken
    m.constructs.pop()
    m.scopes.pop()


@handles(STATEMENTS, "switch")
def _switch(m: Machine, node: Node) -> None:
    m.occupy()
    value, body = m.evaluate(node.kids[0]), node.kids[1]
    m.log.use(value, m.mask, node.line, "decides a switch")
    switch, rest, cases = m.enter(node), m.mask, {}
    labels = [kid for kid in body.kids if kid.kind == "label"]
    for label in labels:
        if label.text == "case":
            matches = m.decide(binary("==", value, m.evaluate(label.kids[0]), m.opencl), label)
            cases[label], rest = rest.where(matches), rest.where(~matches)
    default = next((label for label in labels if label.text == "default"), body)
    cases[default] = rest
    m.mask = m.grid.nobody
    _run_block(m, body, cases)
    m.mask = m.mask.join(switch.broken, switch.entered)
    m.constructs.pop()


def _target(m: Machine, node: Node) -> Construct:
    for construct in reversed(m.constructs):
        kind = construct.node.kind
        if kind == "loop" or (kind == "switch" and node.text == "break"):
            return construct
        if kind == "function":
            break
    raise Mismatch(f"this {node.text} is not inside a loop")


@handles(STATEMENTS, "jump")
def _jump(m: Machine, node: Node) -> None:
    target = _target(m, node)
    if node.text == "break":
        target.broken = target.broken.join(m.mask, target.entered)
    else:
        target.continued = target.continued.join(m.mask)
    m.mask = m.grid.nobody


@handles(STATEMENTS, "goto")
def _goto(m: Machine, node: Node) -> None:
    waiting = m.frames[-1].waiting
    waiting[node.text] = waiting.get(node.text, m.grid.nobody).join(m.mask)
    m.mask = m.grid.nobody


@handles(STATEMENTS, "return")
def _return(m: Machine, node: Node) -> None:
    frame = m.frames[-1]
    if node.kids[0]:
        m.occupy()
        value = convert(m.evaluate(node.kids[0]), frame.result_type)
        frame.result = select(m.mask.on, value, frame.result) if frame.result else value
    if len(m.frames) == 1:
        m.returned_on[m.mask.lanes] = node.line
    m.mask = m.grid.nobody
