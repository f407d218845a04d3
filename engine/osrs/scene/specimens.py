"""Objects, NPCs and bare models as the model viewer shows them: alone, and with any sequence."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.formats.npcs import NpcDefinition
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.scene.animation.poses import STILL
from tilewright.engine.osrs.scene.meshes.library import MeshRequest
from tilewright.engine.osrs.scene.meshes.lighting import CONTRAST
from tilewright.engine.osrs.scene.meshes.mesh import Figure
from tilewright.engine.osrs.shapes import model_shape

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

NPC_CONTRAST, NPC_SUN = 850, (-30, -50, -30)


class Specimen(NamedTuple):
    row: Array  # for `Scenery.preview`, until the next specimen is staged
    triangles: int | None  # None if its models cannot be read
    durations: Array | None  # of each frame in ticks; None if it is at rest


def object_figure(look: ObjectDefinition) -> Figure:
    return Figure(**{field.name: getattr(look, field.name) for field in fields(look)})


def npc_figure(npc: NpcDefinition) -> Figure:
    return Figure(
        models=npc.models,
        recolour=npc.recolour,
        retexture=npc.retexture,
        ambient=npc.ambient,
        contrast=NPC_CONTRAST - CONTRAST + npc.contrast,
        sun=NPC_SUN,
        posed_scale=(npc.width_scale, npc.height_scale, npc.width_scale),
    )


def playing(figure: Figure, sequence: int) -> Figure:
    """On its own, from the first frame of this sequence."""
    return replace(figure, sequence=sequence, states=(), random_start=False, shares_light=False)


def stage(world: "OsrsWorld", figure: Figure, sequence: int, shape: int, rotation: int) -> Specimen:
    """Gives the figure an object id of its own, so that it takes the path of any object to the screen."""
    object_id = world.definitions.stand_in(playing(figure, sequence))
    library = world.scenery.fresh_library()  # or every figure that was ever looked at would stay in memory
    library.load([request := MeshRequest(object_id, model_shape(shape), rotation, sequence)])
    mesh, row = library.meshes[request], np.array([(0, object_id, 0, 0, 0, shape, rotation)], OBJECT)
    if mesh is None or mesh is library.marker:
        return Specimen(row, None if mesh else 0, None)
    durations = mesh.clip.durations if mesh.clip and mesh.clip is not STILL else None
    return Specimen(row, mesh.part.surface.drawn_faces, durations)
