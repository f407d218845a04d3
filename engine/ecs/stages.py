"""The order in which systems run."""

from tilewright.engine.errors import TilewrightError

STAGES = ("input", "tools", "streaming", "terrain", "lighting", "animation", "render", "picking", "ui")


def priority_of(stage: str) -> int:
    """esper runs higher priorities first, and equal ones in the order in which they were added."""
    if stage not in STAGES:
        raise TilewrightError(f"There is no stage {stage!r}. Use one of: {', '.join(STAGES)}.")
    return -STAGES.index(stage)
