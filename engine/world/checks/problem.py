"""What a check is, and what it finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

from tilewright.engine.arguments import whole_numbers
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.storage.changes import CHUNKS

Severity: TypeAlias = Literal["error", "warning"]
Bounds: TypeAlias = tuple[int, ...]  # a box as scripts write it
# It is given a world and the bounds to look in. A long one yields None now and then, so that frames can be drawn.
Finder: TypeAlias = Callable[[Any, Bounds], Iterable["Problem | None"]]
USUAL_REACH = 8


@dataclass(frozen=True)
class Fix:
    """`apply(world)` is called inside an edit that is named after the label."""

    label: str
    apply: Callable[[Any], object]


@dataclass(frozen=True)
class Problem:
    kind: str
    severity: Severity  # an error would break a client or a game
    at: Index  # (x, y, plane) in a cache, (x, y, z) in a block map
    message: str
    fix: Fix | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.severity not in ("error", "warning"):
            raise TilewrightError(f'A problem\'s severity is "error" or "warning", not {self.severity!r:.40}.')
        if not (isinstance(self.kind, str) and isinstance(self.message, str) and isinstance(self.fix, Fix | None)):
            raise TilewrightError("A problem's kind and message are text, and its fix is a Fix or None.")
        object.__setattr__(self, "at", tuple(whole_numbers(self.at, 3, 'A problem\'s "at" is three whole numbers')))

    @property
    def order(self) -> tuple[bool, str, Index, str]:
        return self.severity != "error", self.kind, self.at, self.message


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    find: Finder
    kinds: tuple[str, ...] | None = None
    reach: int | None = USUAL_REACH  # how far from a change its problems can come or go; None is anywhere
    inherited: bool = True  # whether the game's own maps can have its problems
    reads: tuple[str, ...] | None = None  # the stored layers, tables and values that matter to it; None is all

    def minds(self, source: str) -> bool:
        return self.reads is None or source in self.reads or source == CHUNKS

    def suits(self, kind: str) -> bool:
        return self.kinds is None or kind in self.kinds


class Checker(Protocol):
    """What checking needs to know about a kind of world."""

    @property
    def checks(self) -> Sequence[Check]: ...

    @property
    def has_base(self) -> bool:
        """Whether the files themselves tell the user's work from what it was built on."""

    def bounds_of(self, box: Box) -> Bounds: ...

    def around(self, box: Box, reach: int) -> Box:
        """The cells to check again after a change in a box."""

    def edited(self) -> list[Index] | None:
        """The chunks in which the user's edits can have caused problems. None if all of it is the user's work."""

    def original(self, key: Index | None) -> Any:
        """A world as it was before those edits, right in and around one chunk or everywhere. None if there was none."""

    def matters(self, value: str) -> bool:
        """Whether a change of one of the store's values can cause problems anywhere."""

    def close(self) -> None: ...
