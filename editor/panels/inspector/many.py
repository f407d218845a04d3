"""The inspector's form for many objects and tiles at once."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui
from msgspec import Struct, field
from msgspec.structs import replace

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.editor.panels import field_widgets
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tools.select.words import area_words
from tilewright.engine.arrays import Array
from tilewright.engine.world.fields import Field
from tilewright.engine.world.tools.select_fields import Change, Spread, Tiles, change_objects

MOST_NAMED = 3


class _Digest(Struct):
    """Worked out when the selection or the world has changed, and not in the middle of a drag or a preview."""

    source: object = None
    objects: int = 0
    names: str = ""
    area: str = ""
    tiles: str = ""
    object_fields: Sequence[tuple[Field, Spread]] = field(default_factory=list)
    tile_fields: Sequence[tuple[Field, Spread]] = field(default_factory=list)


def draw(app: App) -> None:
    document, digest = app.document, _digest(app.document)
    if digest.objects:
        widgets.heading(counted(digest.objects, "object"), digest.names)
    for each, spread in digest.object_fields:
        if change := field_widgets.many("objects", each, spread):
            _change_objects(app, each, change)
    if digest.objects and digest.area:
        imgui.separator()
    if digest.area:
        widgets.heading(digest.area, digest.tiles)
    for each, spread in digest.tile_fields:
        if (change := field_widgets.many("tiles", each, spread)) and (area := document.selection.area):
            with document.world.edit(f"Set {each.label.lower()}"):
                Tiles(document.world, area, document.plane).change(each.name, change)
    if not digest.objects and not digest.area:
        widgets.note("Selecting...", theme.FAINT)


def _change_objects(app: App, each: Field, change: Change) -> None:
    world, rows = app.document.world, app.document.selected_rows()
    with world.edit(f"Change {app.document.title_of(rows)}"):
        left = change_objects(world, rows, each.name, change)
    if len(left):
        app.notify(f"Left {counted(len(left), 'object')} unchanged: {world.traits.misfit_reason(left)}.", "warning")


def _digest(document: Document) -> _Digest:
    world, digest = document.world, document.state(_Digest)
    source = document.selection.version, world.store.writes, document.plane, *map(id, world.store.values.values())
    if source == digest.source or (world.store.editing and not world.previewing):
        return digest
    if world.previewing and isinstance(digest.source, tuple) and digest.source[0] == source[0]:
        return digest
    rows, area = document.selected_rows(), document.selection.area
    digest.source, digest.objects, digest.area = source, len(rows), area_words(document)
    digest.names, digest.object_fields, digest.tile_fields, digest.tiles = "", [], [], ""
    if len(rows):
        _, firsts, counts = np.unique(rows["id"], return_index=True, return_counts=True)
        digest.names = _names(document, rows[firsts], counts)
        fields = _shared_fields(document, rows[firsts[np.argsort(-counts)[:MOST_NAMED]]])
        digest.object_fields = [(each, Spread.of(rows[each.name])) for each in fields]
    if area and (tiles := Tiles(world, area, document.plane)).count:
        where = f" of plane {tiles.level}" if world.scenery.ground else ""
        digest.tiles = f"These fields change {counted(tiles.count, 'tile')}{where}."
        digest.tile_fields = [(each, tiles.spread(each.name)) for each in world.describer.tile_fields(tiles.first)]
    return digest


def _names(document: Document, examples: Array, counts: Array) -> str:
    totals: Counter[str] = Counter()
    for row, count in zip(examples, counts.tolist(), strict=True):
        totals[document.world.describer.object_title(row)] += count
    named = dict(totals.most_common(MOST_NAMED))
    rest = totals.total() - sum(named.values())
    return ", ".join(f"{name} ({count:,})" for name, count in named.items()) + f" and {rest:,} more" * bool(rest)


def _shared_fields(document: Document, examples: Array) -> list[Field]:
    """Each offers the choices that any of these objects has."""
    forms = [document.world.describer.object_fields(row) for row in examples]
    return [
        replace(same[0], choices=dict(sorted(pair for each in same for pair in (each.choices or {}).items())) or None)
        for same in zip(*forms, strict=True)
    ]
