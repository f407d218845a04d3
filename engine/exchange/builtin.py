"""The formats that come with Tilewright. Their modules load at every start, so each imports its codec late."""

from tilewright.engine.blocks.exchange import model_format, vox_format
from tilewright.engine.exchange import prefabs, scenes
from tilewright.engine.exchange.format import Format
from tilewright.engine.osrs import exchange as osrs_maps
from tilewright.engine.osrs.modelling import formats as osrs_models

FORMATS: tuple[Format, ...] = (
    scenes.GLB,
    scenes.GLTF,
    scenes.OBJ,
    scenes.GODOT,
    scenes.GODOT_GLB,
    scenes.FLAT_MAP,
    prefabs.PREFAB,
    prefabs.MAP,
    model_format.TILE,
    vox_format.VOX,
    osrs_models.MODEL,
    osrs_models.RAW_MODEL,
    osrs_maps.PACK,
    osrs_maps.LOOSE,
    osrs_maps.LOOSE_FOLDER,
    osrs_maps.JMAP,
)
