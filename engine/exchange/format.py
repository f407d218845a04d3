"""What a file format says about itself."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from tilewright.engine.errors import TilewrightError

if TYPE_CHECKING:
    from tilewright.engine.exchange.jobs import Export, Import

Value: TypeAlias = bool | int | float | str
_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Option:
    """A field in the dialog, and `--set NAME=VALUE` on the command line. It has the type of its default."""

    name: str
    default: Value
    help: str = ""
    choices: Sequence[str] | Mapping[str, str] = ()  # a dict also gives each its label

    def checked(self, value: object) -> Value:
        kind, text = type(self.default), str(value)
        if self.choices:
            if text in self.choices:
                return text
        elif kind is bool:
            if text.lower() in _TRUTHS:
                return _TRUTHS[text.lower()]
        elif kind is str:
            return text
        else:
            with suppress(ValueError, OverflowError):
                if math.isfinite(number := int(text) if kind is int else float(text)):
                    return number
        wanted = " or ".join(self.choices) or {bool: "yes or no", int: "a whole number"}.get(kind, "a number")
        raise TilewrightError(f"The option {self.name} takes {wanted}, not {text[:40]!r}.")


@dataclass(frozen=True)
class Format:
    """`write(job)` exports and `read(job)` imports. Either may give a dict of figures to report.

    `read` runs inside one edit. If it gives a prefab instead, that is pasted: at `--at`, or by hand in the window.
    """

    name: str  # for --format
    title: str
    suffixes: Sequence[str] = ()  # with their dots; the first is offered for new files
    _: KW_ONLY
    kinds: Sequence[str] | None = None  # of world; None is all
    write: "Callable[[Export], Any] | None" = None
    read: "Callable[[Import], Any] | None" = None
    write_options: Sequence[Option] = ()
    read_options: Sequence[Option] = ()
    folder: bool = False  # whether it writes a folder and not a file
    recognises: Callable[[Path], bool] | None = None  # for a suffix that several formats read
    create: Callable[[Path, Path], object] | None = None  # makes the world to import a file into, if there is none

    def __post_init__(self) -> None:
        if isinstance(self.suffixes, str):
            object.__setattr__(self, "suffixes", (self.suffixes,))
        if isinstance(self.kinds, str):
            object.__setattr__(self, "kinds", (self.kinds,))
        if not (self.write or self.read):
            raise TilewrightError(f"The format {self.name} does nothing. Give it write=, read= or both.")
        if not all(suffix.startswith(".") for suffix in self.suffixes):
            raise TilewrightError(f'Each suffix of the format {self.name} must start with a dot, as ".csv" does.')

    def suits(self, kind: str | None) -> bool:
        return kind is None or self.kinds is None or kind in self.kinds

    def suffix_of(self, path: Path) -> str:
        """The longest of its suffixes that the name ends in, or nothing."""
        return max((each for each in self.suffixes if path.name.lower().endswith(each.lower())), key=len, default="")


def option_values(options: Sequence[Option], given: Mapping[str, object] | None, owner: str) -> dict[str, Any]:
    known, given = {option.name: option for option in options}, given or {}
    for name in given.keys() - known.keys():
        offered = f"It has: {', '.join(known)}." if known else "It has none."
        raise TilewrightError(f"The format {owner} has no option {name[:40]!r}. {offered}")
    return {name: option.checked(given.get(name, option.default)) for name, option in known.items()}
