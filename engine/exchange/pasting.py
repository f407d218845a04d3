"""Putting a prefab that was imported where the command line says."""

from collections.abc import Sequence
from typing import Any

from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.running import Outcome
from tilewright.engine.world.prefab_world import PrefabWorld, Replacements

MOST_LISTED = 12


def paste_imported(
    world: PrefabWorld[Any], outcome: Outcome, at: Sequence[int] | None, replace: Replacements, skip_missing: bool
) -> None:
    assert outcome.stamp
    stamp = world.fitted(outcome.stamp, replace)
    if (lacks := world.lacking(stamp)) and not skip_missing:
        listed = ", ".join(f"{lack.kind} {lack.name}" for lack in lacks[:MOST_LISTED])
        more = f" and {len(lacks) - MOST_LISTED} more" * (len(lacks) > MOST_LISTED)
        raise TilewrightError(f"{world.path} lacks {listed}{more}. Give --replace OLD=NEW, or --skip-missing.")
    place = world.place_of(world.block(at, 0).low) if at is None or len(at) == 1 else at
    stamp = world.fitted(stamp, skip_missing=True)
    with world.edit("Import"):
        world.paste(stamp, place)
    outcome.figures |= {"at": list(place), "objects": len(stamp.rows)}
