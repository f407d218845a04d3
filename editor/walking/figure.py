"""The character: a surveyor in a bell-shaped coat and a peaked hat, one unit tall and facing north."""

import math
from dataclasses import replace
from functools import cache

import numpy as np

from tilewright.engine import make_mesh
from tilewright.engine.arrays import Array
from tilewright.engine.models.mesh import Animation, Mesh, join_meshes

IDLE, WALK = "idle", "walk"
COAT, HAT, FACE, BOOTS = 0xF08A24FF, 0x2F6F73FF, 0xF3E6CFFF, 0x3B3340FF
SIDES, FRAMES, STRIDE_SECONDS = 8, 12, 0.6
HIP, SHOULDER = 0.36, 0.66


@cache
def figure() -> Mesh:
    still = [
        _turned(COAT, (0, 0.28), (0.19, 0.28), (0.11, 0.68), (0, 0.72)),
        _turned(FACE, (0, 0.69), (0.085, 0.74), (0.095, 0.85), (0, 0.86)),
        _turned(HAT, (0, 0.84), (0.16, 0.84), (0.08, 0.89), (0, 1)),
        _turned(HAT, (0, 0.42), (0.08, 0.44), (0.07, 0.63), (0, 0.66)).transformed(offset=(0, 0, 0.14)),
        _turned(BOOTS, (0, 0.77), (0.022, 0.79), (0, 0.81)).transformed(offset=(0, 0, -0.1)),
    ]
    leg, arm = (
        _turned(BOOTS, (0, 0), (0.055, 0), (0.04, HIP)),
        _turned(HAT, (0, 0.38), (0.035, 0.4), (0.03, SHOULDER), (0, 0.68)),
    )
    limbs = [_swinging(leg.transformed(offset=(side * 0.07, 0, 0)), HIP, side) for side in (-1, 1)]
    limbs += [_swinging(arm.transformed(offset=(side * 0.17, 0, 0)), SHOULDER, -side) for side in (-1, 1)]
    mesh = join_meshes([*still, *limbs])
    return replace(mesh, animations=[Animation(IDLE, 1, lambda: mesh.positions[None]), *mesh.animations])


def _turned(colour: int, *profile: tuple[float, float]) -> Mesh:
    """As on a lathe, from radii and heights that run upward."""
    angles = np.arange(SIDES) * math.tau / SIDES
    points = [(radius * math.cos(angle), y, -radius * math.sin(angle)) for radius, y in profile for angle in angles]
    own = np.arange((len(profile) - 1) * SIDES)
    following = own - own % SIDES + (own + 1) % SIDES
    faces = np.concatenate([[own, following, following + SIDES], [own, following + SIDES, own + SIDES]], 1)
    return make_mesh(points, faces.T, colour)


def _swinging(limb: Mesh, pivot: float, side: int) -> Mesh:
    def poses() -> Array:
        angles = side * 0.6 * np.sin(np.arange(FRAMES) * math.tau / FRAMES)[:, None]
        x, y, z = np.broadcast_to(limb.positions - (0, pivot, 0), (FRAMES, *limb.positions.shape)).transpose(2, 0, 1)
        cos, sin = np.cos(angles), np.sin(angles)
        return np.stack([x, y * cos - z * sin + pivot, y * sin + z * cos], -1).astype(np.float32)

    return replace(limb, animations=[Animation(WALK, STRIDE_SECONDS, poses)])
