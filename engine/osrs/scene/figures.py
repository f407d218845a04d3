"""Objects, NPCs and meshes as the models of spawned entities."""

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from tilewright.engine.arguments import whole_number
from tilewright.engine.arrays import Array
from tilewright.engine.ecs.looks import Npc
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.mesh import Mesh
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.scene.builder import SECTION_SHAPE, Layout, assemble
from tilewright.engine.osrs.scene.ground import NO_GROUND
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.meshes.mesh import Figure
from tilewright.engine.osrs.scene.spawns import FACINGS, npc_look
from tilewright.engine.osrs.scene.specimens import npc_figure, object_figure, playing
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.osrs.shapes import SCENERY, models_for
from tilewright.engine.world.batch import Known
from tilewright.engine.world.box import Box
from tilewright.engine.world.figures import Template
from tilewright.engine.world.mesh_parts import animation_named, split_mesh

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

SHAPES = (SCENERY, *range(23))
SUN = np.array([0.5, 0.75, -0.43])  # toward it, in view space


class OsrsFigures:
    axes = np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)])

    def __init__(self, world: "OsrsWorld") -> None:
        self._world = world

    @property
    def source(self) -> Hashable:
        return self._world.assets.additions

    def picks(self, cells: Array) -> Array:
        return self._world.scenery.picks_of(cells)

    def template(self, model: Any, animation: Any) -> Template:
        if isinstance(model, Mesh):
            return _of_mesh(model, animation)
        definitions = self._world.definitions
        if isinstance(model, Npc):
            if (npc := npc_look(definitions, whole_number("An NPC's id", model.id))) is None:
                raise TilewrightError(f"This cache has no NPC {model.id}. The model viewer lists those that it has.")
            named = {None: npc.idle, "idle": npc.idle, "walk": npc.walk}
            template = self._of_figure(npc_figure(npc), named, animation)
            template.instances["rotation"] = FACINGS[0]
            return template
        if not isinstance(model, int | np.integer):
            raise TilewrightError(f"A model in a cache is an object's id, Npc(id) or a mesh, not {model!r:.40}.")
        if (look := definitions.shown(int(model))) is None:
            raise TilewrightError(f"This cache shows no object {model}. The Objects panel lists those that it has.")
        return self._of_figure(object_figure(look), {None: self._world.sequence_of(int(model))}, animation)

    def _of_figure(self, figure: Figure, named: dict[str | None, int], animation: Any) -> Template:
        definitions = self._world.definitions
        if animation not in named and (isinstance(animation, str) or not definitions.sequences[animation]):
            names = "".join(f' or "{name}"' for name in named if name)
            raise TilewrightError(f"This cache has no animation {animation!r:.40}. Use a sequence's id{names}.")
        figure = playing(figure, int(named.get(animation, animation)))
        shape = next((shape for shape in SHAPES if models_for(figure, shape)), SCENERY)
        rows = np.array([(0, definitions.stand_in(figure), 0, 0, 0, shape, 0)], OBJECT)
        library, box = Library(self._world.files.cache, definitions), Box.of_shape(SECTION_SHAPE)
        layout = Layout.of(rows, window := Window.flat(box, lambda _: None), library, share_light=False)
        batch = assemble(box, layout, NO_GROUND, window, library, Known())
        return Template.of_batch(batch, 2 * np.abs(batch.packs["points"].data).max(initial=0) / TILE)


def _of_mesh(mesh: Mesh, animation: Any) -> Template:
    """As in the game, its light and its textures are baked into its colours."""
    colours = mesh.colours.astype(float)
    for number, material in enumerate(mesh.materials):
        own = np.unique(mesh.triangles[mesh.triangle_materials == number])
        if material.image is not None:
            height, width = material.image.shape[:2]
            u, v = np.floor(np.nan_to_num(mesh.uvs[own]) % 1 * (width, height)).astype(np.intp).T
            colours[own, :3] *= material.image[v % height, u % width, :3] / 255
        if not material.emissive:
            colours[own, :3] *= 0.72 + 0.28 * (mesh.normals[own] @ SUN)[:, None]
    lit = replace(mesh, colours=colours.clip(0, 255).astype(np.uint8), uvs=np.zeros_like(mesh.uvs))
    blends = np.array([material.blend for material in mesh.materials], bool)[mesh.triangle_materials]
    return Template.of_parts(split_mesh(lit, animation_named(mesh, animation), [0] * len(mesh.materials), blends), {})
