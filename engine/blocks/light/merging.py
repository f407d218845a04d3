"""Choosing the boxes to relight: one around changes that lie close, separate ones around those that do not."""

from functools import reduce

from tilewright.engine.world.box import Box

_START_COST = 60_000  # in cells: what starting on a box costs
_LARGEST = 1 << 20  # cells; it bounds the temporary memory


def merged(boxes: list[Box], margin: int) -> list[Box]:
    """Boxes that cover these and are quicker to work through, when each is worked on with a margin around it."""
    if len(boxes) < 2:
        return boxes
    whole = reduce(Box.union, boxes)
    axis = whole.shape.index(max(whole.shape))
    ordered = sorted(boxes, key=lambda box: box.low[axis])
    middle = (ordered[0].low[axis] + ordered[-1].low[axis]) / 2
    split = min(sum(box.low[axis] <= middle for box in ordered), len(boxes) - 1)
    parts = merged(ordered[:split], margin) + merged(ordered[split:], margin)
    fits = whole.volume <= _LARGEST
    if fits and _cells(whole, margin) <= sum(_cells(part, margin) + _START_COST for part in parts) - _START_COST:
        return [whole]
    return parts


def _cells(box: Box, margin: int) -> int:
    return box.grown((margin, margin, margin)).volume
