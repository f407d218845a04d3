"""The NPCs of spawns: choosing one, and keeping their models in the scene."""

from collections import defaultdict
from typing import Any

import esper
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.markers.marking import Marking
from tilewright.editor.palette import osrs_world
from tilewright.editor.panels.picker import Picker
from tilewright.editor.shell import widgets
from tilewright.engine.osrs.catalogue import list_npcs
from tilewright.engine.osrs.grid import REGION_TILES
from tilewright.engine.osrs.scene.spawns import SpawnModels, npc_look, side_of, spawn_sections
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.world.box import Index
from tilewright.engine.world.markers.marker import Marker

NO_NPC = "No NPC"


class Npcs:
    def __init__(self) -> None:
        self.picker = Picker("NPC", list_npcs)
        self.browsed: int | None = None  # in the list, while it is open
        self._models: SpawnModels | None = None
        self._markers: tuple[Marker, ...] = ()
        self._inputs: object = None
        self._by_region: dict[Index, list[Marker]] = {}
        self._built: dict[Index, list[Marker]] = {}
        self._due: dict[Index, list[Marker]] = {}

    def update(self, document: Document) -> bool:
        """Reads one NPC or builds one region, so that no frame waits long. True while there is more to do."""
        world, scene = osrs_world(document), document.view.scene
        if self._models is None or self._models.definitions is not world.definitions:
            self._models = SpawnModels(world)
        self._plan(document)
        if not self._due:
            return False
        region, spawns = next(iter(self._due.items()))
        if lacking := {spawn.npc for spawn in spawns} - self._models.loaded.keys():
            self._models.load(lacking.pop() or 0)
            return True
        self._built[region] = self._due.pop(region)
        ticket, known = scene.promise()
        try:
            scene.add(self._models.batch(region, spawns, known))
        finally:
            scene.settle(ticket)
        return True

    def _plan(self, document: Document) -> None:
        marking, stream, markers = document.state(Marking), document.view.stream, document.world.markers.all
        if markers is not self._markers:
            self._markers, self._inputs, self._by_region = markers, None, defaultdict(list)
            for marker in markers:
                if marker.npc is not None:
                    self._by_region[_region_of(marker)].append(marker)
        draft = marking.draft if marking.draft and marking.draft.npc is not None else None
        near = stream.shown - stream.far if marking.visible and (self._by_region or draft) else set()
        if self._inputs != (near, draft):
            self._inputs = near, draft
            wanted = {region: self._by_region[region] for region in near if region in self._by_region}
            if draft:
                wanted[_region_of(draft)] = [*wanted.get(_region_of(draft), ()), draft]
            for region in self._built.keys() - wanted.keys():
                del self._built[region]
                document.view.scene.remove(spawn_sections(region))
            self._due = {region: spawns for region, spawns in wanted.items() if self._built.get(region) != spawns}


class NpcSystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self._app = app

    def process(self, dt: float) -> None:
        document = self._app.document
        if has_npcs(document):
            self._app.wants_frames |= document.state(Npcs).update(document)


def has_npcs(document: Document) -> bool:
    return isinstance(document.world, OsrsWorld)


def npc_name(document: Document, npc: int) -> str:
    look = npc_look(osrs_world(document).definitions, npc)
    name = "".join(filter(str.isprintable, look.name)).strip()[:60] if look and look.name != "null" else ""
    return name or f"NPC {npc}"


def fitted_to(document: Document, npc: int | None) -> dict[str, Any]:
    """What a spawn takes from its NPC."""
    side = 1 if npc is None else side_of(npc_look(osrs_world(document).definitions, npc))
    return {"npc": npc, "size": (side, side, 1)}


def npc_choice(app: App, npc: int | None) -> int | None:
    """A drop-down with a search. Its value changes only on Enter or a click."""
    document = app.document
    npcs, title = document.state(Npcs), NO_NPC if npc is None else f"{npc_name(document, npc)}  ({npc})"
    imgui.set_next_window_size_constraints((280, 340), (280, 340))
    if not imgui.begin_combo("##NPC", widgets.literal(title)):
        return npc
    opening, catalogue = imgui.is_window_appearing(), npcs.picker.catalogue(document)
    app.wants_frames |= catalogue is None
    if opening:
        npcs.browsed = npc
    if imgui.selectable(NO_NPC, False)[0]:
        npc = None
    else:
        picked = npcs.picker.draw(catalogue, npcs.browsed, focus=opening)
        npcs.browsed = npcs.browsed if picked is None else picked
        if not imgui.get_current_context().open_popup_stack.size():
            npc = npcs.browsed
    imgui.end_combo()
    return npc


def _region_of(marker: Marker) -> Index:
    return 0, marker.at[0] // REGION_TILES, marker.at[1] // REGION_TILES
