"""Curves, bones and weights, against arithmetic and against rs-map-viewer."""

import gzip
import math
import random
from itertools import count

import numpy as np
import pytest

from support.real_data import digest, real
from support.skeletal_files import (
    ALPHA,
    FADE_CHANNEL,
    LARGEST,
    MOVE_X,
    SCALE_X,
    TURN_Z,
    base_file,
    clip_file,
    curve,
    line,
    placed,
    random_rig,
    sequence_file,
    weighted_model_file,
)
from support.tiny_cache import TinyCache, box_model
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.formats.skeletons import decode_clip
from tilewright.engine.osrs.scene.animation.clips import MOST_POSED_POINTS, Clips
from tilewright.engine.osrs.scene.animation.curves import sample
from tilewright.engine.osrs.scene.animation.poses import pose

FLAT, NONE = (1, 0), (0, 0)
ROOT = base_file([(-1, placed())])
SLIDING = clip_file(0, [curve(0, MOVE_X, line(0, 40, 4))])
# What rs-map-viewer (b3e92b44d3ad) makes of random_rig(1, 8): by tick, the vertices and the first and last alpha.
REFERENCE = {
    3: (
        [
            [-48, -15, 29, -2, 48, -24, 70, 48],
            [-128, -69, -55, -27, -128, -5, -27, -104],
            [-48, -7, -50, 26, -48, 11, -57, -8],
        ],
        [124, 48],
    ),
    11: (
        [
            [-48, -23, -3, 58, 48, 77, 96, 58],
            [-128, 6, -20, 95, -128, 67, -6, 56],
            [-48, 17, -22, -94, -48, -10, -87, -73],
        ],
        [26, 51],
    ),
    22: (
        [
            [-48, -28, 3, 94, 48, 34, 52, 148],
            [-128, 50, -12, 116, -128, 91, -2, 50],
            [-48, 35, -41, -114, -48, -35, -41, -64],
        ],
        [79, 105],
    ),
    31: (
        [
            [-48, 73, 20, -3, 48, 94, 28, 66],
            [-128, 75, 20, 82, -128, 4, -8, 51],
            [-48, -158, -169, -229, -48, -149, -240, -345],
        ],
        [1, 41],
    ),
}


@pytest.fixture
def clips_of(tmp_path):
    """Sequence n plays the nth clip."""
    caches, numbers = [], count()

    def make(bases, clips, ticks=4):
        tiny = TinyCache()
        tiny.bases, tiny.other_groups[22, 0] = bases, clips
        tiny.sequences = [sequence_file(0, ticks, file=file) for file in range(len(clips))]
        caches.append(Cache(tiny.write(tmp_path / f"skeletal{next(numbers)}")))
        return Clips(caches[-1], Definitions(caches[-1]))

    yield make
    for cache in caches:
        cache.close()


def box_on(weights, **options):
    return decode_models([weighted_model_file(box_model(**options), weights)])[0]


def values_of(keys, ticks, weighted=False):
    neighbour = curve(0, 1, line(7, 7, 100))
    curves = decode_clip(clip_file(0, [neighbour, curve(0, 1, keys, weighted), neighbour])).curves
    return sample(curves, np.array(ticks))[1].tolist()


@pytest.mark.parametrize(
    ("keys", "weighted", "expected"),
    [
        ([], False, [0, 0, 0, 0, 0, 0, 0]),
        ([(2, 5, FLAT, FLAT)], False, [0, 0, 5, 0, 0, 0, 0]),
        ([(1, 5, NONE, NONE), (5, 9, FLAT, FLAT)], False, [0, 5, 5, 5, 5, 9, 0]),
        ([(1, 5, NONE, (LARGEST, LARGEST)), (5, 9, FLAT, FLAT)], True, [0, 5, 9, 9, 9, 9, 0]),
        ([(1, 0, FLAT, FLAT), (5, 32, FLAT, FLAT)], False, [0, 0, 5, 16, 27, 32, 0]),
        ([(1, 0, FLAT, (0, 9)), (5, 32, (0, 9), FLAT)], False, [0, 0, 5, 16, 27, 32, 0]),
        ([(1, 0, FLAT, (4, 0)), (5, 32, (4, 0), FLAT)], True, [0, 0, 5, 16, 27, 32, 0]),
        ([(-2, -2, FLAT, (99, 99)), (6, 6, (50, 50), FLAT)], True, [0, 1, 2, 3, 4, 5, 6]),
    ],
    ids=["no keys", "one key", "held", "stepped", "smooth", "upright", "thirds", "long handles keep their slope"],
)
def test_curve_values(keys, weighted, expected):
    assert values_of(keys, range(7), weighted) == pytest.approx(expected, abs=1e-3)


def test_a_weighted_span_is_solved_for_its_time():
    # Half way along, the Bézier through (0, 0), (16, 0), (16, 8), (16, 8) is at (14, 4).
    assert values_of([(0, 0, FLAT, (48, 0)), (16, 8, NONE, FLAT)], [14], True) == pytest.approx([4], abs=1e-3)


def test_poses_equal_those_of_an_independent_reader(clips_of):
    base, clip, weights = random_rig(1, 8)
    model = box_on(weights, alpha=40)
    model.face_labels[6:] = 1
    poses = pose(model, model.vertices.T, 0, clips_of([base], [clip], 40).get(0, 20))
    assert {t: (poses.vertices[:, t].tolist(), poses.alphas[t, [0, -1]].tolist()) for t in REFERENCE} == REFERENCE


def test_a_real_models_weights_move_it_as_in_rs_map_viewer(clips_of):
    (model,) = decode_models([gzip.decompress(real("samples/models/47160.gz").read_bytes())])
    base, clip, _ = random_rig(100, 0, bone_count=40)
    poses = pose(model, model.vertices.T, 0, clips_of([base], [clip], 20).get(0, 600))
    assert digest(poses.vertices[:, 9].tolist()) == "0a78d9e25be8972e190472bbf2ae4042902b5cc045dc70bf01f8d2074a31ac28"


def test_a_bone_scales_after_it_turns_and_carries_its_child(clips_of):
    base = base_file([(1, placed((5, 0, 0))), (-1, placed((0, 100, 0)))])
    held = [curve(1, TURN_Z, line(math.pi / 2, math.pi / 2, 4)), curve(1, SCALE_X, line(2, 2, 4))]
    model = box_on([[(0, 255)]] * 8)
    poses = pose(model, model.vertices.T, 0, clips_of([base], [clip_file(0, held)]).get(0, 20))
    # (-48, -128, -48) is 48 west of and 28 above the root, so it turns to 28 west of and 48 below it.
    assert poses.vertices[:, 0, 0].tolist() == [-56, -52, -48]
    assert (poses.vertices[:, -1] == model.vertices.T).all()


def test_a_placed_object_moves_along_its_own_axes(clips_of):
    model = box_on([[(0, 255)]] * 8)
    poses = pose(model, model.vertices.T, 1, clips_of([ROOT], [SLIDING]).get(0, 20))
    assert (poses.vertices[:, 3] - model.vertices.T).T.tolist() == [[0, 0, -30]] * 8


@pytest.mark.parametrize(
    ("base", "clip"),
    [
        (None, SLIDING),
        (b"\0", SLIDING),
        (b"\0\0\0\0", SLIDING),
        (ROOT[:-1], SLIDING),
        (base_file([(1, placed()), (0, placed())]), SLIDING),
        (base_file([(7, placed())]), SLIDING),
        (base_file([(-1, placed(scale=0))]), SLIDING),
        (ROOT, SLIDING[:-1]),
        (ROOT, clip_file(0, [], rest_pose=1)),
        (ROOT, clip_file(0, [curve(0, MOVE_X, line(0, math.nan, 4))])),
    ],
    ids=["no base", "no skeleton", "no bones", "cut base", "cycle", "orphan", "flat", "cut clip", "no pose", "NaN"],
)
def test_what_cannot_be_played_costs_only_itself(clips_of, base, clip):
    clips = clips_of([base, ROOT], [clip, clip_file(1, [curve(9, MOVE_X, []), curve(9, FADE_CHANNEL, [], kind=ALPHA)])])
    assert clips.get(0, 20) is None and clips.get(1, 20).pose_count == 5


def test_mutated_clips_and_skeletons_play_or_rest(clips_of):
    (base, clip, weights), luck = random_rig(2, 8), random.Random(1)

    def mutated(data, first=0):
        data = bytearray(data)
        for _ in range(6):
            data[luck.randrange(first, len(data))] = luck.choice([0, 127, 255, luck.randrange(256)])
        return bytes(data)

    bases = [base, *(mutated(base) for _ in range(40))]
    files = [*(mutated(clip, 3) for _ in range(40)), *(bytes([1, 0, n + 1]) + clip[3:] for n in range(40))]
    clips, model = clips_of(bases, files, 40), box_on(weights)
    played = [pose(model, model.vertices.T, 0, each) for n in range(80) if (each := clips.get(n, 20))]
    assert 20 < len(played) < 80 and {poses.vertices.shape for poses in played} == {(3, 41, 8)}


def test_a_long_clip_on_a_large_model_keeps_its_length_in_fewer_poses(clips_of):
    clip = clips_of([ROOT], [SLIDING], 60_000).get(0, 10_000, repeats=True)
    assert len(clip.timeline) == 60_000 and MOST_POSED_POINTS / 2 < clip.pose_count * 10_000 < MOST_POSED_POINTS * 1.01
