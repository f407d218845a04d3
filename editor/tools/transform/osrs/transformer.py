"""Copying, deleting, moving and turning what is selected in an OSRS map: objects, or tiles with all that is on them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tilewright.editor.document import Document
from tilewright.editor.naming import dimensions
from tilewright.editor.palette import Palette, osrs_world
from tilewright.editor.tool import Pointer
from tilewright.editor.tools.draping import drape
from tilewright.editor.tools.transform.osrs.ground import PasteHeights, ground_at, within_limits
from tilewright.editor.tools.transform.selection_history import moving
from tilewright.editor.tools.transform.transformer import Transformer, Travel, carrying_markers
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.heights import STOREY
from tilewright.engine.osrs.prefabs import ids as prefab_ids
from tilewright.engine.osrs.prefabs.prefab import OsrsPrefab
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.prefab_world import Lack
from tilewright.engine.world.tools.transform import move_area, move_objects


class OsrsTransformer(Transformer):
    storey = STOREY / TILE

    def bounds(self, document: Document) -> Box | None:
        if box := document.selection.box:
            return box
        rows = document.selected_rows()
        return osrs_world(document).footprint_of(rows) if len(rows) else None

    def title(self, document: Document) -> str:
        box = document.selection.box
        return f"{dimensions(box.shape[1:])} tiles" if box else document.title_of(document.selected_rows())

    def take(self, document: Document) -> OsrsPrefab:
        world, area, handles = osrs_world(document), document.selection.area, document.selection.handles
        return world.copy(area, handles) if area else world.copy_objects(handles)

    def lift(self, document: Document, stamp: Any) -> None:
        world, area = osrs_world(document), document.selection.area
        if area:
            world.cut(area)
        world.remove_rows(document.selection.handles)

    def delete(self, document: Document) -> None:
        with document.world.edit(f"Delete {self.title(document)}"):
            self.lift(document, None)

    def move(self, document: Document, by: Index) -> None:
        self._put(document, "Move", by)

    def clone(self, document: Document, by: Index) -> None:
        self._put(document, "Clone", by, keep=True)

    def turn(self, document: Document, steps: int) -> None:
        """One object turns where it stands, by its own smallest step."""
        world, rows = document.world, document.selected_rows()
        if document.selection.area or len(rows) > 1:
            self._put(document, "Turn", turns=steps)
        else:
            with world.edit(f"Turn {self.title(document)}"):
                world.put_rows(world.turned_rows(rows, steps))

    def mirror(self, document: Document) -> None:
        self._put(document, "Mirror", mirror=True)

    def step(self, view: Array) -> Index:
        east, up, south = view.tolist()
        return up, east, -south

    def travel(self, document: Document, start: Pointer) -> Travel:
        first = ground_at(document, start)

        def follow(pointer: Pointer) -> Array | None:
            now = ground_at(document, pointer)
            return np.array([now[0] - first[0], 0, first[1] - now[1]]) if first and now else None

        return follow

    def anchor(self, document: Document, box: Box) -> Array:
        _, x, y = np.add(*box)[:, None] / 2
        return drape(document, x, y, box.low[0])[0]

    def rises(self, document: Document) -> bool:
        return document.selection.area is None

    def choices(self, document: Document, lack: Lack, text: str) -> Iterable[tuple[int | str, str]]:
        """Without a search, objects of the same name come first."""
        definitions = osrs_world(document).definitions
        ids: Iterable[int] = prefab_ids.group_of(definitions, lack.kind).files
        if lack.kind == "object" and (catalogue := document.state(Palette).catalogue(document)):
            found = catalogue.search(text or lack.name.rpartition(" (")[0])
            ids, text = catalogue.ids[found if text or len(found) else slice(None)].tolist(), ""
        named = ((id_, f"{prefab_ids.name_of(definitions, lack.kind, id_)} ({id_})") for id_ in ids)
        return (choice for choice in named if text.casefold() in choice[1].casefold())

    def _put(
        self,
        document: Document,
        verb: str,
        by: Index = (0, 0, 0),
        turns: int = 0,
        *,
        mirror: bool = False,
        keep: bool = False,
    ) -> None:
        """Tiles that only turn keep their heights, so that four turns give the original."""
        world, selection, handles = osrs_world(document), document.selection, document.selection.handles
        area, heights = selection.area, document.state(PasteHeights).heights if any(by) else "absolute"

        def put(lift: int) -> None:
            assert area
            moved = move_area(world, area, by, turns, mirror, keep=keep, also=handles, heights=heights, lift=lift)
            selection.set(moved.handles, box=moved.area)

        self.remark = ""
        with (
            moving(document, f"{verb} {self.title(document)}"),
            carrying_markers(document, turns, mirror=mirror, keep=keep),
        ):
            if area:
                self.remark = within_limits(put, 0)
            else:
                selection.set(move_objects(world, handles, by, turns, mirror, keep=keep))
