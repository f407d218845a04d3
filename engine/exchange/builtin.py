"""The formats that come with Tilewright. Their modules load at every start, so each imports its codec late."""

from tilewright.engine.exchange import prefabs
from tilewright.engine.exchange.format import Format

FORMATS: tuple[Format, ...] = (
    prefabs.PREFAB,
    prefabs.MAP,
)
