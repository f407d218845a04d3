"""The values of a skeletal clip's curves: all curves at all ticks at once."""

from collections.abc import Sequence

import numpy as np

from tilewright.engine.arrays import Array, owners
from tilewright.engine.osrs.formats.skeletons import KEY, Curve

STEP = np.finfo(np.float32).max  # a tangent that jumps to the next key's value
CURVE_SPACING = 1 << 17  # more than the range of ticks, so that one sorted list holds the keys of all curves
HALVINGS = 22


def sample(curves: Sequence[Curve], ticks: Array) -> Array:
    """(curves, ticks). As in the client, a curve is 0 before its first key and after its last."""
    values = np.zeros((len(curves), len(ticks)))
    keys = np.frombuffer(b"".join(curve.keys.tobytes() for curve in curves), KEY)
    if not len(keys):
        return values
    owner = owners(np.array([len(curve.keys) for curve in curves]))
    times, levels = keys["tick"].astype(int), keys["value"].astype(float)
    wanted = np.arange(len(curves))[:, None] * CURVE_SPACING + ticks
    key = np.maximum(np.searchsorted(owner * CURVE_SPACING + times, wanted, "right") - 1, 0)
    elapsed = wanted - (owner * CURVE_SPACING + times)[key]
    values[elapsed == 0] = levels[key[elapsed == 0]]

    spans = np.diff(times, append=0) * (np.diff(owner, append=-1) == 0)  # none after a curve's last key
    between = (elapsed > 0) & (elapsed < spans[key])
    key = key[between]
    outgoing, incoming = keys["outgoing"].astype(float).T, np.roll(keys["incoming"].astype(float), -1, 0).T
    weighted = np.array([curve.weighted for curve in curves])[owner]
    (early, rise), (late, fall) = _handles(outgoing, incoming, np.maximum(spans, 1), weighted)
    along = elapsed[between] / spans[key]
    along[weighted[key]] = _solved(along[weighted[key]], early[key[weighted[key]]], 1 - late[key[weighted[key]]])
    start, end = levels[key], levels[key + 1]
    curved = start + _bezier(along, rise[key], end - start - fall[key], end - start)
    values[between] = np.select([(outgoing == 0).all(0)[key], (outgoing == STEP).all(0)[key]], [start, end], curved)
    return values


def _handles(outgoing: Array, incoming: Array, spans: Array, weighted: Array) -> tuple[Array, Array]:
    """The two Bézier handles of each span, as a fraction of its time and a change in value.

    Handles a third of the span long make the Hermite curve of an unweighted span.
    """
    p, q = np.maximum(outgoing[0] / 3 / spans, 0), np.maximum(incoming[0] / 3 / spans, 0)
    runs_backwards = ((p > 1) | (q > 2)) & (p * p + p * q + q * q - 2 * p - 2 * q + 1 > 0)
    p = np.where(runs_backwards, np.minimum(p, 4 / 3), p)
    room = np.sqrt(np.maximum(4 * p - 3 * p * p, 0))
    q = np.where(runs_backwards, np.clip(q, (2 - p - room) / 2, (2 - p + room) / 2), q)

    def handle(tangent: Array, length: Array) -> Array:
        length = np.where(weighted, length, 1 / 3)
        upright = tangent[1] / 3 * weighted
        return np.array([length, np.divide(tangent[1] * length * spans, tangent[0], upright, where=tangent[0] != 0)])

    return handle(outgoing, p), handle(incoming, q)


def _bezier(along: Array, first: Array, second: Array, end: Array | float) -> Array:
    """A cubic that starts at 0."""
    left = 1 - along
    return along * (3 * left * (left * first + along * second) + along * along * end)


def _solved(time: Array, first: Array, second: Array) -> Array:
    """How far along the curve each fraction of the span's time is reached."""
    along = np.full(len(time), 0.5)
    for halving in range(2, HALVINGS):
        along += np.copysign(0.5**halving, time - _bezier(along, first, second, 1))
    return along
