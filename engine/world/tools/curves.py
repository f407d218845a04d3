"""Smooth lines through points on the ground, and distances from them. A line is (n, 2), or (n, 3) with heights last."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError

SPACING = 0.5  # tiles between the points of a curve
WIDEST_SPAN, LONGEST, FARTHEST = 384, 2048, 1 << 20  # tiles
RUN = 16  # segments that are measured together


def checked_points(points: ArrayLike, columns: int = 2) -> Array:
    try:
        line = np.array(points, float, ndmin=2)
    except (TypeError, ValueError):
        line = np.empty(0)
    if line.shape[1:] != (columns,) or not len(line) or not (np.abs(line) < FARTHEST).all():
        raise TilewrightError(f"Points are rows of {columns} numbers, in tiles, not {points!r:.60}.")
    return line


def lengths_along(line: Array) -> Array:
    return np.concatenate([[0], np.hypot(*np.diff(line[:, :2], axis=0).T).cumsum()])


def require_short(line: Array) -> None:
    if np.ptp(line, axis=0).max() > WIDEST_SPAN or lengths_along(line)[-1] > LONGEST:
        raise TilewrightError(f"That spans over {WIDEST_SPAN} tiles, or is over {LONGEST:,} long. Draw it in parts.")


def curve_through(points: Array) -> Array:
    """Evenly spaced. It passes through every point, and leaves each in line with those on either side."""
    require_short(points)
    points = points[np.diff(lengths_along(points), prepend=-1) > 1e-6]
    if len(points) < 2:
        raise TilewrightError("A path needs two points that lie apart. Add another.")
    knots = lengths_along(points)
    chords = np.diff(points, axis=0) / np.diff(knots)[:, None]
    tangents = np.concatenate([chords[:1], (chords[:-1] + chords[1:]) / 2, chords[-1:]])
    tangents[[0, -1]] = (3 * chords[[0, -1]] - tangents[[1, -2]]) / 2  # so that the ends do not bend back
    along = np.linspace(0, knots[-1], math.ceil(knots[-1] / SPACING) + 1)
    span = np.searchsorted(knots[1:-1], along)
    length = np.diff(knots)[span, None]
    t = (along - knots[span])[:, None] / length
    bulge = (1 - t) * (tangents[span] - chords[span]) - t * (tangents[span + 1] - chords[span])
    return points[span] + length * t * (chords[span] + (1 - t) * bulge)


def simplified(line: Array, tolerance: float) -> Array:
    """The few points of a freehand line that keep it within `tolerance`."""
    kept, count = [0, len(line) - 1], 0
    while count < (count := len(kept)):
        for first, last in pairwise(sorted(kept)):
            part = line[first : last + 1, 0] + 1j * line[first : last + 1, 1]
            if (gaps := _gaps(part, part[:1], part[-1:])[0]).max() > tolerance:
                kept.append(first + int(gaps.argmax()))
    return line[np.unique(kept)]


def softened(values: Array, tiles: float) -> Array:
    """Values at the points of a curve, with bumps shorter than about `tiles` ironed out. The ends stay."""
    reach = round(tiles / SPACING)
    weights = np.hanning(2 * reach + 3)[1:-1]
    return np.convolve(np.pad(values, reach, "reflect", reflect_type="odd"), weights / weights.sum(), "valid")


def distances(line: Array, xs: Array, ys: Array, reach: float) -> tuple[Array, Array]:
    """By [x, y] of two rising lists: the distance to a line, up to `reach`, and its nearest place, as an index."""
    nearest, places = np.full((len(xs), len(ys)), reach, np.float32), np.zeros((len(xs), len(ys)), np.float32)
    for first in range(0, max(len(line) - 1, 1), RUN):
        run = line[first : first + RUN + 1, :2] - (xs[0], ys[0])  # near 0, as the sums are in single precision
        ends = (run[:, 0] + 1j * run[:, 1]).astype(np.complex64)
        x, y = (
            slice(*np.searchsorted(axis - axis[0], (at.min() - reach, at.max() + reach)))
            for axis, at in zip((xs, ys), run.T, strict=True)
        )
        grid = (xs[x, None] - xs[0] + 1j * (ys[y] - ys[0])).astype(np.complex64)
        for number, (start, end) in enumerate(pairwise(ends) if len(ends) > 1 else [(ends[0], ends[0])], first):
            gaps, shares = _gaps(grid, start, end)
            np.copyto(places[x, y], number + shares, where=gaps < nearest[x, y])
            np.minimum(nearest[x, y], gaps, out=nearest[x, y])
    return nearest, places


def _gaps(points: Array, start: Array, end: Array) -> tuple[Array, Array]:
    """From complex points to a segment, and how far along it each is nearest."""
    step, offsets = end - start, points - start
    shares = (offsets * (step.conjugate() / (abs(step) ** 2 + 1e-12))).real.clip(0, 1)
    return np.abs(offsets - shares * step), shares
