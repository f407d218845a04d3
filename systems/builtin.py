"""The systems that show a world, each with its stage."""

import esper

from tilewright.systems.animation import AnimationSystem
from tilewright.systems.display import DisplaySystem
from tilewright.systems.keeping import KeepingSystem
from tilewright.systems.lighting import LightingSystem
from tilewright.systems.picking import PickingSystem
from tilewright.systems.planning import PlanningSystem
from tilewright.systems.render import HighlightSystem, RenderSystem, SelectionSystem, ShowcaseSystem
from tilewright.systems.streaming import StreamingSystem
from tilewright.systems.terrain import TerrainSystem
from tilewright.systems.thumbnails import ThumbnailSystem


def scene_systems() -> list[tuple[esper.Processor, str]]:
    return [
        (PlanningSystem(), "streaming"),
        (StreamingSystem(), "streaming"),
        (KeepingSystem(), "streaming"),
        (TerrainSystem(), "terrain"),
        (LightingSystem(), "lighting"),
        (AnimationSystem(), "animation"),
        (DisplaySystem(), "render"),
        (ThumbnailSystem(), "render"),
        (ShowcaseSystem(), "render"),
        (RenderSystem(), "render"),
        (SelectionSystem(), "render"),
        (PickingSystem(), "picking"),
        (HighlightSystem(), "picking"),
    ]
