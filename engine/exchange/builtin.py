"""The formats that come with Tilewright. Their modules load at every start, so each imports its codec late."""

from tilewright.engine.exchange import prefabs
from tilewright.engine.exchange.format import Format
from tilewright.engine.osrs.modelling import formats as osrs_models

FORMATS: tuple[Format, ...] = (
    prefabs.PREFAB,
    prefabs.MAP,
    osrs_models.MODEL,
    osrs_models.RAW_MODEL,
)
