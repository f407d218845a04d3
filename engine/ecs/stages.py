"""The order in which systems run."""

from collections.abc import Iterable

import esper

from tilewright.engine.errors import TilewrightError

STAGES = ("input", "tools", "streaming", "terrain", "lighting", "animation", "render", "picking", "ui")


def priority_of(stage: str) -> int:
    """esper runs higher priorities first, and equal ones in the order in which they were added."""
    if stage not in STAGES:
        raise TilewrightError(f"There is no stage {stage!r}. Use one of: {', '.join(STAGES)}.")
    return -STAGES.index(stage)


def install_systems(systems: Iterable[tuple[esper.Processor, str]]) -> None:
    """Makes these the only processors of the current esper world."""
    # esper removes only the last processor of a class, and two systems may share one.
    esper._processors.clear()
    esper._processors_dict.clear()
    for system, stage in systems:
        esper.add_processor(system, priority_of(stage))
