"""One object, NPC or bare model as a scene, standing on the origin."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.export.gathering import Gatherer
from tilewright.engine.osrs.export.parcels import Packer
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.scene.builder import SECTION_SHAPE, Layout
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.meshes.mesh import Figure
from tilewright.engine.osrs.scene.spawns import npc_look
from tilewright.engine.osrs.scene.specimens import npc_figure, object_figure
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.osrs.shapes import SCENERY, shapes_of
from tilewright.engine.scenes.description import Node, Request, group
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld


def describe_alone(world: "OsrsWorld", wanted: str, request: Request) -> list[Node]:
    name, figure = _figure(world, wanted)
    shape = SCENERY if SCENERY in (shapes := shapes_of(figure)) or not shapes else shapes[0]
    rows = np.array([(0, world.definitions.stand_in(figure), 0, 0, 0, shape, 0)], OBJECT)
    library = Library(world.files.cache, world.definitions)
    window = Window.flat(Box.of_shape(SECTION_SHAPE), lambda _: None)
    layout = Layout.of(rows, window, library, share_light=False)
    if library.marker in layout.placements.meshes:
        raise TilewrightError(f"The model of {wanted} is missing from {world.path} or damaged. Choose another.")
    parcel = Packer(request).parcel(layout, np.arange(len(layout.models.mesh)), window, library, {})
    parcel.positions[:] = 0
    nodes = Gatherer(request, np.zeros(3)).objects(parcel)[0]
    for node in nodes:
        assert node.shape
        node.name = node.shape.name = name
        node.extras = None
    return nodes if len(nodes) == 1 else group(name, nodes)


def _figure(world: "OsrsWorld", wanted: str) -> tuple[str, Figure]:
    if not (found := re.fullmatch(r"(object|npc|model)?[ :]*([0-9]{1,9})", wanted.lower())):
        raise TilewrightError(f'{wanted[:40]!r} is no id. Write "1276" for an object, "npc 3" or "model 1570".')
    kind, id_, definitions = found[1] or "object", int(found[2]), world.definitions
    if kind == "model":
        return f"Model {id_}", Figure(models=(id_,))
    if kind == "npc" and (npc := npc_look(definitions, id_)):
        return f"{npc.name} {id_}", replace(npc_figure(npc), sequence=npc.idle)
    if kind == "object" and (own := definitions.objects[id_]):
        look = definitions.shown(id_) or own
        name = "Object" if look.name == "null" else look.name
        return f"{name} {id_}", replace(object_figure(look), states=(), sequence=max(own.sequence, look.sequence))
    raise TilewrightError(f"{world.path} has no {kind} {id_}. Look its id up in the model viewer.")
