"""Reads sequences, with their frames or their skeleton, and makes them ready to apply."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.definitions import BASES, FRAMES, SKELETAL_CLIPS, Definitions
from tilewright.engine.osrs.formats.frames import Base, Frame, decode_base, decode_frame, frame_base_id
from tilewright.engine.osrs.formats.sequences import Sequence
from tilewright.engine.osrs.formats.skeletons import ALPHA, clip_base_id, decode_clip, decode_skeleton
from tilewright.engine.osrs.groups import Group
from tilewright.engine.osrs.scene.animation.bones import skin_matrices
from tilewright.engine.osrs.scene.animation.curves import sample
from tilewright.engine.osrs.scene.animation.poses import FADE, Clip, Fade, clip_of_frames, timed_clip

# A skeletal clip has a pose for every tick. One that would pass either limit shows every second tick, or fewer.
MOST_POSED_POINTS = 1 << 21
MOST_POSED_BONES = 1 << 18
ALPHA_CHANNEL = 16


class Clips:
    def __init__(self, cache: Cache, definitions: Definitions) -> None:
        self._cache = cache
        self._sequences = definitions.sequences
        self._clips: dict[tuple[int, int, bool], Clip | None] = {}
        self._groups: dict[tuple[int, int], Group[bytes]] = {}
        self._bases: dict[int, Base] = {}

    def get(self, sequence_id: int, points: int, repeats: bool = False) -> Clip | None:
        """For a model of this many vertices and faces. None where nothing can be played, which leaves it at rest.

        With `repeats`, it starts again at its end, whatever its definition says.
        """
        sequence = self._sequences[sequence_id] if sequence_id >= 0 else None
        if sequence is None:
            return None
        key = sequence_id, sequence.clip_ticks * points // MOST_POSED_POINTS + 1, repeats
        if key not in self._clips:
            self._clips[key] = None
            with suppress(TilewrightError):
                self._clips[key] = self._skeletal(sequence, *key[1:]) or self._framed(sequence, repeats)
        return self._clips[key]

    def base_of(self, sequence_id: int) -> int:
        """The base that a sequence moves, or -1. Sequences with the same base fit the same models."""
        sequence = self._sequences[sequence_id]
        with suppress(TilewrightError):
            if sequence and sequence.clip:
                return clip_base_id(self._file(self._clip_index, *sequence.clip))
            if sequence and sequence.frames:
                return frame_base_id(self._file(FRAMES, *sequence.frames[0]))
        return -1

    @cached_property
    def _clip_index(self) -> int:
        """Clips lay among the frames until revision 229."""
        return SKELETAL_CLIPS if len(self._cache.group_ids(SKELETAL_CLIPS)) else FRAMES

    def _file(self, index: int, group: int, file: int) -> bytes:
        if (index, group) not in self._groups:
            self._groups[index, group] = Group(self._cache, index, group, bytes)
        if (data := self._groups[index, group].files.get(file)) is None:
            raise TilewrightError(f"index {index} has no file {file} in group {group}")
        return data

    def _base(self, base_id: int) -> Base:
        if base_id not in self._bases:
            self._bases[base_id] = decode_base(self._file(BASES, base_id, 0))
        return self._bases[base_id]

    def _frame(self, group: int, file: int) -> tuple[Base, Frame] | None:
        try:
            data = self._file(FRAMES, group, file)
            base = self._base(frame_base_id(data))
            return base, decode_frame(data, base)
        except TilewrightError:
            return None

    def _framed(self, sequence: Sequence, repeats: bool) -> Clip | None:
        numbers = {address: number for number, address in enumerate(dict.fromkeys(sequence.frames))}
        frames = [self._frame(*address) for address in numbers]
        if not any(frames):
            return None
        order = [numbers[address] for address in sequence.frames]
        return clip_of_frames(frames, order, sequence.durations, len(order) if repeats else sequence.loop_length)

    def _skeletal(self, sequence: Sequence, stride: int, repeats: bool) -> Clip | None:
        if not sequence.clip or not sequence.clip_ticks:
            return None
        stored = decode_clip(self._file(self._clip_index, *sequence.clip))
        base, skeleton = self._base(stored.base), decode_skeleton(self._file(BASES, stored.base, 0))
        length = sequence.clip_ticks
        loop_length = length if repeats else sequence.loop_length
        if loop_length == 0:  # it stops on the tick after its last
            length, loop_length = length + 1, 1
        stride = max(stride, length * len(skeleton.parents) // MOST_POSED_BONES + 1)
        ticks = np.arange(0, length, stride)
        clip = timed_clip(np.arange(length) // stride, np.ones(length, int), loop_length)
        fading = {
            curve.target: curve
            for curve in stored.curves
            if (curve.kind, curve.channel) == (ALPHA, ALPHA_CHANNEL) and 0 <= curve.target < len(base.types)
        }
        slots = [slot for slot in sorted(fading) if base.types[slot] == FADE]
        with np.errstate(all="ignore"):
            clip.skins = skin_matrices(skeleton, stored, ticks)
            amounts = 255 * sample([fading[slot] for slot in slots], ticks)
        amounts = np.pad(amounts, ((0, 0), (0, clip.pose_count - len(ticks))))
        clip.fades = [Fade(base.labels[slot], amount) for slot, amount in zip(slots, amounts, strict=True)]
        return clip if np.isfinite(clip.skins).all() and np.isfinite(amounts).all() else None
