"""Seeded random kernels that have no undefined behaviour in their arithmetic."""

import random

_VARIABLES = ["a", "b", "c", "v.x", "v.w", "t[a & 3u]", "t[1]"]


class Arithmetic:
    """Nested branches, loops and jumps over whole numbers, in the syntax both languages share."""

    def __init__(self, seed, opencl):
        self.rng, self.opencl, self.loops = random.Random(seed), opencl, 0

    def cast(self, type_, text):
        return f"(({type_})({text}))" if self.opencl else f"{type_}({text})"

    def value(self, depth):
        rng = self.rng
        if depth == 0:
            return rng.choice([*_VARIABLES, "g", f"{rng.choice([1, 7, 255, 2**31, 2**32 - 1])}u"])
        x, y = self.value(depth - 1), self.value(rng.randrange(depth))
        narrow = rng.choice(["char", "uchar", "short", "ushort", "long"]) if self.opencl else "int"
        forms = [
            *(f"({x} {op} {y})" for op in "+-*&|^"),
            f"({x} {rng.choice('+-^')} {y} {rng.choice('*&|')} {self.value(0)})",
            f"({x} {rng.choice('/%')} ({y} | 1u))",
            f"({x} {rng.choice(['<<', '>>'])} ({y} & 31u))",
            f"({self.test(depth - 1)} ? {x} : {y})",
            f"{rng.choice(['min', 'max', 'helper'])}({x}, {y})",
            f"(~{x})",
            f"data[{x} & 63u]",
            self.cast("uint", f"{self.cast(narrow, x)} >> 3"),
            self.cast("uint", f"{self.cast(narrow, x)} / 5"),
        ]
        return rng.choice(forms)

    def test(self, depth):
        rng = self.rng
        if depth and rng.random() < 0.4:
            return f"({self.test(depth - 1)} {rng.choice(['&&', '||'])} !{self.test(depth - 1)})"
        x, y = self.value(depth), self.value(0)
        signed = f"({self.cast('int', x)} < {self.cast('int', y)})"
        return rng.choice([f"({x} >= {y})", f"(({x} & 3u) == 1u)", signed])

    def block(self, depth, jumps):
        return "{\n" + "".join(self.statement(depth, jumps) for _ in range(3)) + "}\n"

    def statement(self, depth, jumps):
        rng = self.rng
        kind = rng.choice(["set", "set", "jump", *(["if", "for", "do", "switch"] if depth else [])])
        if kind == "set":
            return f"{rng.choice(_VARIABLES)} {rng.choice(['=', '+=', '^='])} {self.value(2)};\n"
        if kind == "jump":
            return f"if ({self.test(1)}) {rng.choice(jumps)};\n"
        if kind == "if":
            yes, no = self.block(depth - 1, jumps), self.block(depth - 1, jumps)
            return f"if ({self.test(1)}) {yes} else {no}"
        if kind == "switch":
            one, two, three = (self.statement(depth - 1, [*jumps, "break"]) for _ in range(3))
            cases = f"case 0u: {one} case 2u: {two} break; default: {three} break;"
            return f"switch ({self.value(1)} & 3u) {{ {cases} }}\n"
        self.loops += 1
        i, limit = f"i{self.loops}", f"({self.value(1)} & 3u)"
        body = self.block(depth - 1, [*jumps, "break", "continue"])
        if kind == "for":
            return f"for (uint {i} = 0u; {i} < {limit}; {i}++) {body}"
        return f"{{ uint {i} = 0u; do {body} while ({i}++ < {limit}); }}\n"

    def body(self):
        jumps = ["v = v.yzwx", "v = v.wzyx", "{ c += 1u; }", "return a ^ b ^ c"]
        return " ".join("".join(self.statement(2, jumps) for _ in range(6)).split())


def sharing(seed):
    """Reads, writes and atomics on shared memory, with some barriers: about half of them race."""
    rng = random.Random(seed)
    lines = []
    for _ in range(5):
        array, base = rng.choice([("near", ""), ("far", "32 * group + ")])
        index = rng.choice(["lid"] * 5 + ["15 - lid", "lid + 16", "lid ^ 1", "2 * lid", "lid / 2"])
        base = base if rng.random() < 0.9 else ""
        cell = f"{array}[{base}({index})]"
        guard = rng.choice(["", "", "", "if (lid < 8) ", "if (lid == 3) ", "if (group == 1) "])
        lines.append(guard + rng.choice([f"s += {cell};", f"{cell} = s;", f"atomic_inc(&{cell});"]))
        local, global_ = "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"
        if flags := rng.choice(["", "", local, global_, f"{local} | {global_}"]):
            lines.append(f"barrier({flags});")
    return " ".join(lines)
