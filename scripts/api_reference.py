"""Writes the tables in docs/api.md from signatures and docstrings: `python -m scripts.api_reference`."""

import dataclasses
import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from scripts.api_members import HIDDEN, MEMBERS, NOTES, RESULTS

PAGE = Path(__file__).parent.parent / "docs" / "api.md"
MARK = "<!-- `python -m scripts.api_reference` writes the rest of this page. -->\n"
MODULES = "tilewright.engine", "tilewright.engine.tools", "tilewright.editor", "tilewright.systems"
PLAINER = {  # what aliases have been expanded to
    r"numpy\.ndarray\[tuple\[[^\]]*\], numpy\.dtype\[[^\]]*\]\]": "Array",
    r"Union\[[^=]*?_NestedSequence\[(complex|bool)[^\]]*\]\]": "ArrayLike",
    r"[\w.]*Buffer \|[^=]*?_NestedSequence\[complex[^\]]*\]": "ArrayLike",
    r"\b(?:[a-z_][a-z_0-9]*\.)+(?=[A-Z])": "",
    r"ForwardRef\(('[^']*')\)": r"\1",
    r"tuple\[int, int, int\]": "Index",
    r"tuple\[float, float, float\]": "Point",
    r"<function [^=]*? at 0x\w+>|<factory>": "...",
    r"\*<class '(\w+)'>|Unpack\[(\w+)\]": "...",
    r"= (Filter|Sight)\((?:[^()]|\(\)|\(0, 0, 0\))*\)": r"= \1()",
    r"~|\bOsrs(?=Prefab)": "",
    r"Optional\[(\w+)\]": r"\1 | None",
    r"Iterator\[None\]": "ContextManager",
    r"\bP\b": "Prefab",
    r"\b4294967295\b": "0xFFFFFFFF",
    r"\bAny(World|Prefab)\b": r"\1",
}


class Row(NamedTuple):
    signature: str
    text: str


def sections() -> Iterator[tuple[str, list[Row]]]:
    """Each module's exports, and then the members of what they are or give."""
    listed = {_found(path) for path, _ in MEMBERS.values()} | {_found("engine:World")}
    classes: dict[str, type] = {}
    for module in map(import_module, MODULES):
        exports = {name: getattr(module, name) for name in module.__all__}
        yield f"## {module.__name__}", [_row(name, each, each in listed) for name, each in exports.items()]
        classes |= {name: each for name, each in exports.items() if isinstance(each, type) and each not in listed}
    for title, (path, members) in MEMBERS.items():
        yield f"### {title}", [_member(_found(path), name, text) for name, text in _pairs(members)]
    yield "### Results", [_row(path.partition(":")[2], _found(path), False, text) for path, text in RESULTS.items()]
    for title, owner in sorted(classes.items()):
        if names := _own_members(owner):
            yield f"### {title}", [_member(owner, name, NOTES.get(f"{title}.{name}", "")) for name in names]


def page() -> str:
    lines, members = [], False
    for heading, rows in sections():
        if heading.startswith("###") and not members:
            lines += ["", "## Members"]
            members = True
        lines += ["", heading, "", "| Name | Is or does |", "|---|---|", *map(line_of, rows)]
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


def line_of(row: Row) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in (f"`{row.signature}`", row.text)) + " |"


def _found(path: str) -> Any:
    module, _, name = path.partition(":")
    found = import_module(f"tilewright.{module}")
    return getattr(found, name) if name else found


def _pairs(members: str) -> Iterator[tuple[str, str]]:
    for line in members.strip().splitlines():
        names, _, text = line.strip().partition(" - ")
        yield from [(names, text)] if text else ((name, "") for name in names.split())


def _own_members(owner: type) -> list[str]:
    """Beyond the fields that its signature shows."""
    ours = [base for base in reversed(owner.__mro__) if base.__module__.startswith("tilewright.")]
    fields = inspect.signature(owner).parameters if _is_record(owner) else ()
    names = (name for base in ours for name in (*inspect.get_annotations(base), *vars(base)))
    public = [name for name in dict.fromkeys(names) if not name.startswith("_") and name not in fields]
    return [name for name in public if f"{owner.__name__}.{name}" not in HIDDEN]


def _is_record(owner: type) -> bool:
    return dataclasses.is_dataclass(owner) or hasattr(owner, "_fields") or hasattr(owner, "__struct_fields__")


def _row(name: str, thing: Any, bare: bool, text: str = "") -> Row:
    called = inspect.isfunction(thing) or (isinstance(thing, type) and _is_record(thing) and not bare)
    return Row(name + (_signature(thing) if called else ""), text or NOTES.get(name) or _summary(thing))


def _member(owner: Any, name: str, text: str | None) -> Row:
    """A name with a type or brackets after it is taken as it is written."""
    if not name.isidentifier():
        return Row(name, text or "")
    thing = inspect.getattr_static(owner, name, None)
    if isinstance(thing, property | cached_property):
        getter: Any = thing.fget if isinstance(thing, property) else thing.func
        return Row(f"{name}: {_signature(getter).partition(' -> ')[2]}", text or _summary(getter))
    if inspect.isfunction(thing):
        return Row(name + _signature(thing), text or _summary(thing))
    if kind := getattr(thing, "__orig_class__", None):  # a descriptor that is generic in its value
        return Row(f"{name}: {_plain(inspect.formatannotation(kind.__args__[0]))}", text or "")
    kinds = {name: kind for base in reversed(owner.__mro__) for name, kind in inspect.get_annotations(base).items()}
    return Row(_typed(name, kinds), text or "")


def _typed(name: str, kinds: dict[str, Any]) -> str:
    if name not in kinds:
        return name
    kind = _plain(kinds[name] if isinstance(kinds[name], str) else inspect.formatannotation(kinds[name]))
    return f"{name}: {kind[len('ClassVar[') : -1] if kind.startswith('ClassVar[') else kind}"


def _signature(thing: Any) -> str:
    signature = inspect.signature(thing)

    def unquoted(kind: Any) -> Any:
        return _Written(kind) if isinstance(kind, str) else kind

    kept = [
        each.replace(annotation=unquoted(each.annotation))
        for each in signature.parameters.values()
        if each.name != "self" and not each.name.startswith("_")
    ]
    gives = signature.empty if isinstance(thing, type) else unquoted(signature.return_annotation)
    return _plain(str(signature.replace(parameters=kept, return_annotation=gives))).removesuffix(" -> None")


class _Written(str):
    __repr__ = str.__str__


def _plain(text: str) -> str:
    for pattern, plainer in PLAINER.items():
        text = re.sub(pattern, plainer, text)
    return text


def _summary(thing: Any) -> str:
    text = thing.__doc__ or ""
    made_up = text.startswith(f"{getattr(thing, '__name__', '')}(")  # by dataclass or NamedTuple
    return "" if made_up else " ".join(text.split())


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
