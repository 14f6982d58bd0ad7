"""Sorts preprocessed words into the grammar's terminals."""

import codecs
import re
from collections.abc import Iterator

from lark import Token

from helpers.xray import limits
from helpers.xray.datatypes import builtin_type
from helpers.xray.errors import NotAnalysed, SourceError
from helpers.xray.syntax.preprocess import Word
from helpers.xray.syntax.tree import Language


def _each(words: str, terminal: str) -> dict[str, str]:
    return dict.fromkeys(words.split(), terminal)


_COMMON = (
    {word: word.upper() for word in ("if", "for", "while", "do", "switch", "case", "default")}
    | {"return": "RETURN", "struct": "STRUCT", "else": "_ELSE", "=": "_EQUALS", "*": "STAR"}
    | {"(": "_OPEN", ")": "_CLOSE", "[": "_LEFT", "]": "_RIGHT", "{": "_BEGIN", "}": "_END"}
    | {",": "_COMMA", ";": "_SEMICOLON", ":": "_COLON", "?": "_QUESTION", ".": "_DOT"}
    | {"->": "_ARROW", "&": "AMPERSAND"}
    | _each("break continue", "JUMP")
    | _each("/ % << >> < > <= >= == != ^ | && || ^^", "OPERATOR")
    | _each("+= -= *= /= %= <<= >>= &= |= ^=", "ASSIGN")
    | _each("++ --", "STEP")
    | _each("+ -", "SIGN")
    | _each("! ~", "NOT")
    | _each("const volatile restrict", "QUALIFIER")
)
_UNDERSCORED = """kernel global local constant private generic read_only write_only read_write
    inline restrict const volatile"""
_TERMINALS = {
    "opencl": _COMMON
    | {"union": "STRUCT", "enum": "ENUM", "sizeof": "SIZEOF", "goto": "GOTO"}
    | _each(_UNDERSCORED + " static extern typedef register auto", "QUALIFIER"),
    "glsl": _COMMON
    | {"layout": "_LAYOUT"}
    | _each("in out inout uniform buffer shared coherent readonly writeonly", "QUALIFIER"),
}
_SPELLINGS = {f"__{word}{end}": word for word in _UNDERSCORED.split() for end in ("", "__")}
_SPELLINGS["_Bool"] = "bool"
_INTEGER_WORDS = ("unsigned", "signed", "char", "short", "int", "long")
_NESTS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def _after_brackets(words: list[Word], start: int) -> int:
    depth = 0
    for at in range(start, len(words)):
        depth += _NESTS.get(words[at].text, 0)
        if depth <= 0:
            return at + 1
    raise SourceError(words[start - 1].line, "a bracket here is never closed")


def _tidy_opencl(words: list[Word]) -> Iterator[Word]:
    """One word for `unsigned long int`, and one for each attribute that changes a layout."""
    at = 0
    while at < len(words):
        text, line = words[at]
        end = at + 1
        if text in ("__attribute__", "__attribute", "_Pragma"):
            end = _after_brackets(words, end)
            inside = "".join(word.text for word in words[at + 1 : end])
            for match in re.finditer(r"packed|aligned(?:__)?(?:\((\d+)\))?", inside):
                yield Word("@packed" if match[0] == "packed" else f"@{match[1] or 128}", line)
        elif text == "_Static_assert":
            end = _after_brackets(words, end)
        elif text in ("asm", "__asm", "__asm__"):
            raise NotAnalysed("the X-ray cannot run inline assembly", line)
        elif text in _INTEGER_WORDS:
            while end < len(words) and words[end].text in (*_INTEGER_WORDS, "const", "volatile"):
                end += 1
            run = {word.text for word in words[at:end]}
            base = next((name for name in ("char", "short", "long") if name in run), "int")
            yield Word("u" * ("unsigned" in run) + base, line)
            yield from (word for word in words[at:end] if word.text not in _INTEGER_WORDS)
        else:
            yield Word(_SPELLINGS.get(text, text), line)
        at = end


def _tidy_glsl(words: list[Word]) -> Iterator[Word]:
    """Drops hints such as [[unroll]], and precision: everything is computed at full precision."""
    at = 0
    while at < len(words):
        text = words[at].text
        if text == "[" and words[at + 1 : at + 2] == [words[at]]:
            at = _after_brackets(words, at)
        elif text == "precision":
            at += 4  # precision highp float;
        else:
            if text not in ("highp", "mediump", "lowp", "precise", "invariant"):
                yield words[at]
            at += 1


def _character(word: Word) -> str:
    try:
        return str(ord(codecs.decode(word.text[1:-1], "unicode_escape")))
    except (TypeError, ValueError, DeprecationWarning):
        raise SourceError(word.line, f"{word.text} is not one character") from None


def tokens(words: list[Word], language: Language) -> Iterator[Token]:
    opencl = language == "opencl"
    words = list(_tidy_opencl(words) if opencl else _tidy_glsl(words))
    terminals = _TERMINALS[language]
    types: set[str] = set()
    open_brackets: list[str] = []
    typedef_depth = None
    previous = ""
    for at, word in enumerate(words):
        text = word.text
        following = words[at + 1].text if at + 1 < len(words) else ""
        kind = terminals.get(text)
        if _NESTS.get(text) == 1:
            in_struct = text == "{" and any(
                w.text in ("struct", "union") for w in words[max(at - 3, 0) : at]
            )
            open_brackets.append("struct" if in_struct else text)
            if len(open_brackets) > limits.NESTING:
                raise NotAnalysed(f"brackets are nested more than {limits.NESTING} deep", word.line)
            if opencl and text == "(" and following == "*" and previous == "TYPE":
                kind = "_OPEN_DECLARATOR"
        elif text in _NESTS:
            closed = open_brackets.pop() if open_brackets else ""
            kind, previous = terminals[text], "struct end" if closed == "struct" else ""
            yield Token(kind, text, line=word.line)
            continue
        elif text == "typedef" and opencl:
            typedef_depth = len(open_brackets)
        elif text == ";" and typedef_depth == len(open_brackets):
            typedef_depth = None
        elif kind:
            pass
        elif text[0] == "@" and len(text) > 1:
            if previous in ("STRUCT", "struct end"):
                yield Token("ATTRIBUTE", text[1:], line=word.line)
            elif "struct" in open_brackets or typedef_depth is not None:
                raise NotAnalysed("the X-ray cannot lay out this attribute", word.line)
            continue
        elif text[0].isdigit() or text[0] == ".":
            kind = "NUMBER"
        elif text[0] == "'":
            kind, text = "NUMBER", _character(word)
        elif text[0] == '"':
            kind = "STRING"
        elif not text.isidentifier():
            raise SourceError(word.line, f"'{text}' is not expected here")
        elif previous in ("_DOT", "_ARROW", "STRUCT", "ENUM", "TYPE"):
            kind = "NAME"
        else:
            kind = "TYPE" if text in types or builtin_type(text, language) else "NAME"
        if kind == "NAME":
            named_by_typedef = typedef_depth == len(open_brackets) and following in (";", ",", "[")
            if named_by_typedef or (previous == "STRUCT" and not opencl):
                types.add(text)
        assert kind
        previous = kind
        yield Token(kind, text, line=word.line)
