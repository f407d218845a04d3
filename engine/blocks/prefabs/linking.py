"""Adding, moving and removing linked placements."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.engine.blocks.grid import LINKS
from tilewright.engine.blocks.prefabs.links import Link, base_of, rebase, touching
from tilewright.engine.blocks.prefabs.prefab import BlockPrefab
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box, Index

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


def add(world: "BlockWorld", path: Path, at: Index, turns: int, mirror: bool, skip_empty: bool) -> Link:
    world.store.require_transaction()
    source = world.watcher.source(path)
    if (stamp := source.placed(turns, mirror)) is None:
        raise TilewrightError(source.problem)
    world.paste(stamp, at, skip_empty=skip_empty)
    link = Link(path, at, turns, mirror, skip_empty, stamp.size, stamp, source)
    world.store.set_value(LINKS, (*world.links, link))
    return link


def others(world: "BlockWorld", link: Link) -> tuple[Link, ...]:
    if link not in world.links:
        raise TilewrightError(f"{link!r:.200} is not in this map any more. Take it from `links` again.")
    return tuple(other for other in world.links if other is not link)


def remove(world: "BlockWorld", link: Link) -> None:
    """A placement that skips empty cells shares its box with its surroundings, so edits by hand stay."""
    rest = others(world, link)
    with world.store.all_or_nothing():
        if link.skip_empty or link.stamp is None:
            rebase(world, rest)
            return
        with base_of(world, touching(rest, [link.box])) as beneath:
            world.paste(beneath.copy(link.box), link.at)
        world.store.set_value(LINKS, rest)


def move(world: "BlockWorld", link: Link, at: Index, turns: int, mirror: bool) -> Link:
    others(world, link)
    if link.stamp is None:
        raise TilewrightError(f"{link.path} is not loaded, so its placement cannot move. Mend that first.")
    stamp = _unturned(link.stamp, link).turned(turns, mirror)
    contents = stamp if link.skip_empty else contents_of(world, link).turned(turns, mirror)
    world.require_cells(Box.of_shape(stamp.size, at))
    with world.store.all_or_nothing():
        remove(world, link)
        world.paste(contents, at, skip_empty=link.skip_empty)
        moved = replace(link, at=at, turns=turns, mirror=mirror, size=stamp.size, stamp=stamp)
        world.store.set_value(LINKS, (*world.links, moved))
    return moved


def contents_of(world: "BlockWorld", link: Link) -> BlockPrefab:
    """What a placement's box holds now, the way round that its prefab is."""
    return _unturned(world.copy(link.box), link)


def _unturned(stamp: BlockPrefab, link: Link) -> BlockPrefab:
    return stamp.turned(-link.turns).turned(0, link.mirror)
