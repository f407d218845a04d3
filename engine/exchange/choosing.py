"""Which format a file is in. Of two that fit equally, the one added later wins, so a plugin's replaces ours."""

from collections.abc import Iterable
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.format import Format


def writer_for(formats: Iterable[Format], path: Path, kind: str, name: str | None = None) -> Format:
    writers = [each for each in formats if each.write]
    if found := _matches(writers, path, kind, name, "export"):
        return found[0]
    offered = ", ".join(each.suffixes[0] for each in writers if each.suits(kind) and each.suffixes)
    names = ", ".join(each.name for each in writers if each.suits(kind))
    raise TilewrightError(f"The name {path} does not say which format. End it in {offered}, or give --format: {names}.")


def reader_for(formats: Iterable[Format], path: Path, kind: str | None, name: str | None = None) -> Format:
    readers = [each for each in formats if each.read]
    if found := _matches(readers, path, kind, name, "import"):
        sure = (each for each in found if len(found) > 1 and each.recognises and each.recognises(path))
        return next(sure, None) or next((each for each in found if not each.recognises), found[0])
    offered = dict.fromkeys(suffix for each in readers if each.suits(kind) for suffix in each.suffixes)
    raise TilewrightError(f"{path} is not a kind of file that can be imported. Those end in {', '.join(offered)}.")


def _matches(formats: list[Format], path: Path, kind: str | None, name: str | None, verb: str) -> list[Format]:
    if name is None:
        found = [each for each in reversed(formats) if each.suffix_of(path)]
    elif not (found := [each for each in formats if each.name.lower() == name.lower()]):
        found = [each for each in reversed(formats) if f".{name.lower().lstrip('.')}" in each.suffixes]
        if not found:
            names = ", ".join(each.name for each in formats if each.suits(kind))
            raise TilewrightError(f"There is no format {name[:40]!r} to {verb}. Use one of: {names}.")
    suiting = sorted((each for each in found if each.suits(kind)), key=lambda each: -len(each.suffix_of(path)))
    if found and not suiting:
        kinds = " and ".join(found[0].kinds or ())
        raise TilewrightError(f"Cannot {verb} {path}: {found[0].title} is for {kinds} worlds, and this one is {kind}.")
    return suiting
