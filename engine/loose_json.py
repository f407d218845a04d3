"""Reads JSON, strict or as loosely as libGDX writes it: comments, bare words, and line breaks for commas."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.paths import read_file

MOST_NESTING = 100

_GAP = re.compile(r"(?:\s++|//[^\n]*+|/\*.*?\*/)*+", re.DOTALL)
_QUOTED = re.compile(r'"(?:[^"\\]++|\\.)*+"', re.DOTALL)
_ESCAPED_SIGN = re.compile(r'\\([\\"])')
_BARE_KEY = re.compile(r"(?:[^:,{}\[\]\n/]++|/(?![/*]))*+")
_BARE_VALUE = re.compile(r"(?:[^,}\]\n/]++|/(?![/*]))*+")
# Longer runs of digits are read as floats, since Python refuses to convert very long integers.
_INTEGER = re.compile(r"[-+]?[0-9]{1,100}")
_FLOAT = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_NUMBER_LIST = re.compile(r"\[(\s*+[-0-9][-+0-9.eE,\s]*+)\]")
_BREAK_FOR_COMMA = re.compile(r"(?<=[0-9])[ \t]*+\n\s*+(?=[-0-9])")
_WORDS = {"true": True, "false": False, "null": None}
_STRINGS = json.JSONDecoder(strict=False)


def read_json(path: Path) -> Any:
    return parse_json(read_file(path), str(path))


def parse_json(data: bytes, name: str) -> Any:
    """As `read_json`, with the name that errors give."""
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(encoding, "replace")
        raise _error(name, before, len(before), "this is not Unicode text. Save the file as UTF-8") from error
    # The loose parser finds the place of whatever is wrong, deep nesting included.
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        value = msgspec.json.decode(text)
        if text.count("[") + text.count("{") <= MOST_NESTING or not _too_deep(value):
            return value
    return _Parser(text.replace("\r\n", "\n").replace("\r", "\n"), name).document()


def _too_deep(value: Any) -> bool:
    level: list[Any] = [[value]]
    for _ in range(MOST_NESTING + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if type(child) is list or type(child) is dict
        ]
    return bool(level)


def _error(name: str, text: str, at: int, problem: str) -> TilewrightError:
    line, column = text.count("\n", 0, at) + 1, at - text.rfind("\n", 0, at)
    return TilewrightError(f"{name}, line {line}, column {column}: {problem}.")


class _Parser:
    def __init__(self, text: str, name: str) -> None:
        self._text, self._name, self._at = text, name, 0

    def document(self) -> Any:
        if self._peek() not in ("{", "["):
            raise self._fail("expected { or [. Check that this is a JSON file")
        value = self._value(1)
        if self._peek():
            raise self._fail("there is text after the end. Remove it, or check the brackets above")
        return value

    def _value(self, depth: int) -> Any:
        first = self._peek()
        if first == '"':
            return self._quoted()
        if first not in ("{", "["):
            return _meaning(self._take(_BARE_VALUE).rstrip())
        if depth > MOST_NESTING:
            raise self._fail(f"brackets are nested over {MOST_NESTING} deep. Flatten the data")
        return self._object(depth) if first == "{" else self._numbers() or self._list(depth)

    def _object(self, depth: int) -> dict[str, Any]:
        start, entries = self._at, {}
        self._at += 1
        while not self._closes("}", start):
            key = self._quoted() if self._peek() == '"' else self._take(_BARE_KEY).rstrip()
            if self._peek() != ":":
                if key.startswith("#"):
                    self._at = self._text.rfind(key, 0, self._at)
                    raise self._fail("# does not start a comment. Write // instead")
                raise self._fail(f'expected ":" after the key {key[:40]!r}')
            self._at += 1
            entries[key] = self._value(depth + 1)
            self._separator("}")
        return entries

    def _list(self, depth: int) -> list[Any]:
        start, items = self._at, []
        self._at += 1
        while not self._closes("]", start):
            items.append(self._value(depth + 1))
            self._separator("]")
        return items

    def _numbers(self) -> list[Any] | None:
        """Lists of plain numbers are most of a model, so the standard library reads each in one go."""
        if match := _NUMBER_LIST.match(self._text, self._at):
            with suppress(ValueError):
                numbers = json.loads(f"[{_BREAK_FOR_COMMA.sub(',', match[1]).rstrip().removesuffix(',')}]")
                self._at = match.end()
                return numbers
        return None

    def _quoted(self) -> str:
        match = _QUOTED.match(self._text, self._at)
        if not match:
            raise self._fail('this text is never closed. Add the missing "')
        try:
            value = _STRINGS.decode(match[0]) if "\\" in match[0] else match[0][1:-1]
        except json.JSONDecodeError:
            # An unknown escape shows that this is a Windows path, typed as it is.
            value = _ESCAPED_SIGN.sub(r"\1", match[0][1:-1])
        if not value.isascii() and re.search("[\ud800-\udfff]", value):
            raise self._fail("this text holds half of a \\u pair, which is no character. Remove it")
        self._at = match.end()
        return value

    def _closes(self, bracket: str, start: int) -> bool:
        """Whether the closing bracket is next, and not another item. Steps over it if so."""
        following = self._peek()
        if following == bracket:
            self._at += 1
            return True
        if not following:
            self._at = start
            raise self._fail(f"this bracket is never closed. Add the missing {bracket}")
        if following in ",]}":
            raise self._fail(f'expected an item or "{bracket}", not "{following}"')
        return False

    def _separator(self, bracket: str) -> None:
        start = self._at
        following = self._peek()
        if following == ",":
            self._at += 1
        elif following not in (bracket, "") and self._text.find("\n", start, self._at) < 0:
            raise self._fail(f'expected a comma, a new line or "{bracket}"')

    def _peek(self) -> str:
        """The next character after any space and comments, or nothing at the end."""
        following = self._text[self._at : self._at + 1]
        if following != "/" and not following.isspace():
            return following
        self._take(_GAP)
        if self._text.startswith("/*", self._at):
            raise self._fail("this comment is never closed. Add the missing */")
        return self._text[self._at : self._at + 1]

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._at)
        assert match, "these patterns also match nothing"
        self._at = match.end()
        return match[0]

    def _fail(self, problem: str) -> TilewrightError:
        return _error(self._name, self._text, self._at, problem)


def _meaning(word: str) -> Any:
    if _INTEGER.fullmatch(word):
        return int(word)
    return float(word) if _FLOAT.fullmatch(word) else _WORDS.get(word, word)
