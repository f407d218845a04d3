"""Part of a map that has been read from a file, and has still to be put somewhere."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from tilewright.engine.errors import TilewrightError
from tilewright.engine.names import first_few
from tilewright.engine.world.prefab import Prefab
from tilewright.engine.world.prefab_world import Lack, PrefabWorld, Replacements

MOST_LISTED = 20


@dataclass(frozen=True, eq=False)
class Piece:
    stamp: Prefab
    layers: tuple[str, ...] | None = None  # those of the world's `paste_layers` that the file has, if not all

    keeps_missing: ClassVar[bool] = False  # whether it may go on naming what the world lacks

    def put(self, world: PrefabWorld[Any], at: Sequence[int] | None) -> dict[str, Any]:
        """Inside an edit. Gives figures to report."""
        place = world.place_of(world.block(at, 0).low) if at is None or len(at) == 1 else at
        world.paste(self.stamp, place, layers=self.layers)
        return {"at": list(place), "objects": len(self.stamp.rows)}


def put_fitted(
    world: PrefabWorld[Any], piece: Piece, at: Sequence[int] | None, replacements: Replacements, skip_missing: bool
) -> tuple[dict[str, Any], list[str]]:
    """As the command line does it, in one edit. Gives figures and warnings."""
    stamp = world.fitted(piece.stamp, replacements)
    lacks, missing = world.lacking(stamp), dict[str, list[object]]()
    for lack in lacks:
        missing.setdefault(lack.kind, []).append(lack.key[1] if isinstance(lack.key, tuple) else lack.key)
    problem, remedy = f"{world.path} lacks {_listed(lacks)}.", "--replace OLD=NEW, or --skip-missing"
    if lacks and not (skip_missing or piece.keeps_missing):
        raise TilewrightError(f"{problem} Give {remedy}.")
    with world.edit("Import"):
        figures = replace(piece, stamp=world.fitted(stamp, skip_missing=skip_missing)).put(world, at)
    fate = "They were left out." if skip_missing else f"They were kept. Define them, or import again with {remedy}."
    return (figures | {"missing": missing}, [f"{problem} {fate}"]) if lacks else (figures, [])


def _listed(lacks: Sequence[Lack]) -> str:
    phrases = []
    for kind in dict.fromkeys(lack.kind for lack in lacks):
        names = [re.sub(r"^unnamed \((\d+)\)$", r"\1", lack.name) for lack in lacks if lack.kind == kind]
        phrases.append(f"{kind} {first_few(names, MOST_LISTED)}")
    return "; ".join(phrases)
