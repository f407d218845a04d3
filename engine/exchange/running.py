"""Runs a format. A failed export leaves the previous output whole, and a failed import changes nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.drafts import drafting
from tilewright.engine.exchange.format import Format, option_values
from tilewright.engine.exchange.jobs import Export, Import, Watcher
from tilewright.engine.exchange.piece import Piece
from tilewright.engine.osrs.layouts import cache_holding
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.prefab import Prefab
from tilewright.engine.world.selection import Selection
from tilewright.engine.world.world import World

if TYPE_CHECKING:
    from tilewright.engine.world.any_world import AnyWorld


@dataclass
class Outcome:
    figures: dict[str, Any]
    warnings: list[str]
    piece: Piece | None = None  # what was read, if it has still to be put somewhere


def run_export(
    world: World,
    format: Format,
    path: Path,
    part: Box | Area | Selection,
    options: Mapping[str, object] | None = None,
    watcher: Watcher | None = None,
) -> Outcome:
    assert format.write
    values, target = option_values(format.write_options, options, format.name), path.absolute()
    if target.resolve() == world.path.resolve():
        raise TilewrightError(f"{path} is the world itself. Export to another name.")
    if cache_holding(target):
        raise TilewrightError(f"{path} is named like a cache's own file. Export to another name.")
    world.drop_preview()
    with drafting(target, folder=format.folder) as draft:
        job = Export(
            world=cast("AnyWorld", world),
            options=values,
            watcher=watcher or Watcher(),
            path=draft,
            target=target,
            area=_area_of(world, part),
            handles=part.handles if isinstance(part, Selection) else None,
            objects_only=isinstance(part, Selection) and part.area is None and part.tile is None,
        )
        figures = format.write(job)
        if not any((draft if format.folder else draft.parent).iterdir()):
            raise TilewrightError(f"The format {format.name} wrote nothing. Its write(job) must write to job.path.")
        job.progress(1)
    for leftover in job.obsolete:
        try:
            leftover.unlink(missing_ok=True)
        except OSError as error:
            job.warn(f"Cannot remove {leftover}: {error.strerror}. It is out of date, so remove it yourself.")
    return Outcome(dict(figures) if isinstance(figures, Mapping) else {}, job.warnings)


def run_import(
    world: World,
    format: Format,
    path: Path,
    at: Sequence[int] | None = None,
    options: Mapping[str, object] | None = None,
    watcher: Watcher | None = None,
) -> Outcome:
    assert format.read
    job = Import(
        world=cast("AnyWorld", world),
        options=option_values(format.read_options, options, format.name),
        watcher=watcher or Watcher(),
        path=path.absolute(),
        at=None if at is None else tuple(at),
    )
    try:
        if path.is_file() and not path.stat().st_size:
            raise TilewrightError(f"{path} is empty. Export or download it again.")
        path.stat()
        with world.edit(f"Import {path.name}"):
            read = format.read(job)
            job.progress(1)
    except OSError as error:
        raise TilewrightError(f"Cannot read {path}: {error.strerror}. Check its path and permissions.") from error
    read = Piece(read) if isinstance(read, Prefab) else read
    if not isinstance(read, Piece):
        return Outcome(dict(read) if isinstance(read, Mapping) else {}, job.warnings)
    if (kind := read.stamp.kind) != world.kind:
        raise TilewrightError(f"{path} is for {kind} worlds, and this one is {world.kind}. Open one of its kind.")
    return Outcome({}, job.warnings, read)


def _area_of(world: World, part: Box | Area | Selection) -> Area:
    if not isinstance(part, Selection):
        return part if isinstance(part, Area) else Area.of_box(part.overlap(world.bounds))
    if part.area:
        return part.area
    cells = np.array([part.tile]) if part.tile else world.cells_of(world.rows_of(part.handles))
    if not len(cells):
        raise TilewrightError("Nothing is selected. Select what to export.")
    return Area.of_box(Box.around(cells))
