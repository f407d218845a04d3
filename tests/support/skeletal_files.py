"""Skeletons, clips and weighted models, laid out byte by byte from the format's description."""

import random
import struct

import numpy as np

from tilewright.engine.osrs.formats.models.encoder import encode_model

BONE, ALPHA = 1, 4
TURN_X, TURN_Y, TURN_Z, MOVE_X, MOVE_Y, MOVE_Z, SCALE_X, SCALE_Y, SCALE_Z = range(1, 10)
FADE_CHANNEL = 16
LARGEST = float(np.finfo(np.float32).max)


def placed(move=(0, 0, 0), turn=None, scale=1):
    """A 4 x 4 matrix from a 3 x 3 one."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = (np.eye(3) if turn is None else turn) * scale, move
    return matrix


def base_file(bones, slots=()):
    """A bone is its parent and then a matrix for each rest pose. A slot is a type and its labels."""
    labels = [label for _, own in slots for label in own]
    data = bytes([len(slots), *(kind for kind, _ in slots), *(len(own) for _, own in slots), *labels])
    data += struct.pack(">HB", len(bones), len(bones[0]) - 1)
    for parent, *poses in bones:
        data += struct.pack(">h", parent) + b"".join(struct.pack(">19f", *pose.T.ravel(), 7, 7, 7) for pose in poses)
    return data


def curve(target, channel, keys, weighted=False, kind=BONE):
    """A key is tick, value, then the incoming and outgoing tangents as (ticks, value)."""
    head = struct.pack(">BHBH3B?", kind, target + 0xC000, channel, len(keys), 0, 1, 2, weighted)
    return head + b"".join(struct.pack(">h5f", tick, value, *before, *after) for tick, value, before, after in keys)


def line(start, end, ticks):
    """The keys of a value that changes evenly."""
    slope = (ticks, end - start)
    return [(0, start, slope, slope), (ticks, end, slope, slope)]


def clip_file(base, curves, rest_pose=0):
    return struct.pack(">BHHHBH", 1, base, 0, 0, rest_pose, len(curves)) + b"".join(curves)


def sequence_file(group, ticks, loop_length=-1, file=0, from_226=True):
    clip, span = (13, 15) if from_226 else (14, 16)
    loop = b"" if loop_length == -1 else struct.pack(">BH", 2, loop_length)
    return struct.pack(">BHHBHH", clip, group, file, span, 3, 3 + ticks) + loop + b"\0"


def weighted_model_file(model, weights):
    """Encoding C, made from encoding A. `weights` has a list of (bone, 255ths) for each vertex."""
    old = encode_model(model)
    vertices, faces, mappings, info, priority, alpha, face_labels, labels, *sizes = struct.unpack(">2H6B4H", old[-18:])
    at = vertices * (1 + labels) + faces * (1 + (priority == 255) + face_labels + info)
    added = b"".join(bytes([len(own), *(value for pair in own for value in pair)]) for own in weights)
    flags = info, priority, alpha, face_labels, labels, 1
    footer = struct.pack(">2H7B5H", vertices, faces, mappings, *flags, *sizes, vertices * labels + len(added))
    return old[:at] + added + old[at:-18] + footer + b"\xff\xfe"


def add_slider(tiny, model, ticks, loop_length=-1, index=22, from_226=True):
    """Gives a model id and a sequence id. At tick t the model is t + 1 tiles east of its place."""
    tiny.models.append(weighted_model_file(model, [[(0, 255)]] * len(model.vertices)))
    tiny.bases.append(base_file([(-1, placed())]))
    group = 900 + len(tiny.sequences)
    sliding = curve(0, MOVE_X, line(128, 128 * (ticks + 1), ticks))
    tiny.other_groups[index, group] = [clip_file(len(tiny.bases) - 1, [sliding])]
    tiny.sequences.append(sequence_file(group, ticks, loop_length, from_226=from_226))
    return len(tiny.models) - 1, len(tiny.sequences) - 1


def random_rig(seed, vertex_count, bone_count=6, ticks=40):
    """The files of a base and a clip that use every feature, and the weights of some vertices."""
    luck = random.Random(seed)

    def between(low, high):
        return low + (high - low) * luck.random()

    def rest():
        turn = np.eye(3)
        for axis in range(3):
            angle, plane = between(-1.4, 1.4), np.eye(3)
            others = np.delete(np.arange(3), axis)
            plane[np.ix_(others, others)] = [[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]]
            turn = turn @ plane
        return placed([between(-60, 60) for _ in range(3)], turn, between(0.9, 1.1))

    def keys(low, high):
        times = np.cumsum([int(between(-4, 3)), *(int(between(5, ticks / 2)) for _ in range(4))]).tolist()
        rise = (high - low) / 2
        after = [[(0, 0), (LARGEST, LARGEST)][int(kind)] if (kind := between(0, 8)) < 2 else None for _ in times]
        tangents = [[(between(0.5, 14), between(-rise, rise)) for _ in range(2)] for _ in times]
        return [(t, between(low, high), a, held or b) for t, (a, b), held in zip(times, tangents, after, strict=True)]

    # Children come before their parents.
    parents = [int(between(bone + 1, bone_count)) for bone in range(bone_count - 1)] + [-1]
    base = base_file([(parent, rest(), rest()) for parent in parents], [(5, (0,)), (1, (1,)), (5, (0, 1))])
    ranges = [(-2, 2)] * 3 + [(-80, 80)] * 3 + [(0.7, 1.3)] * 3
    curves = [
        curve(bone, channel, keys(*span), weighted=luck.random() < 0.5)
        for bone in range(bone_count)
        for channel, span in enumerate(ranges, 1)
        if luck.random() < 0.5
    ]
    curves += [curve(slot, FADE_CHANNEL, keys(-0.3, 0.6), kind=ALPHA) for slot in range(3)]
    weights = [
        [(int(between(0, bone_count + 0.5)), int(between(40, 160))) for _ in range(vertex % 4)]
        for vertex in range(vertex_count)
    ]
    return base, clip_file(0, curves, rest_pose=1), weights
