"""Patterns for pixel art. Each is a square of shades from 0 to 1 that repeats in both directions."""

import numpy as np

from tilewright.engine.arrays import Array

SIZE = 32
ROWS, COLUMNS = np.indices((SIZE, SIZE))
FROM_EDGE = np.minimum(np.minimum(ROWS, SIZE - 1 - ROWS), np.minimum(COLUMNS, SIZE - 1 - COLUMNS))
_STEPS = 12


def painted(shades: Array, *colours: int) -> Array:
    """RGBA, in a few steps along a ramp of 0xRRGGBB colours from dark to light."""
    places = np.rint(shades.clip(0, 1) * _STEPS) / _STEPS * (len(colours) - 1)
    channels = np.array([(*colour.to_bytes(3), 255) for colour in colours]).T
    return np.stack([np.interp(places, range(len(colours)), each) for each in channels], -1).round().astype(np.uint8)


def layered(under: Array, over: Array, where: Array) -> Array:
    return np.where(where[..., None], over, under)


def with_alpha(pixels: Array, alpha: Array) -> Array:
    """`alpha` is from 0 to 1."""
    return np.dstack([pixels[..., :3], np.rint(alpha * 255.0)]).astype(np.uint8)


def specks(seed: int, width: int = 1, height: int = 1) -> Array:
    """Rectangles of random shades."""
    # Unlike Generator's, the stream of RandomState is the same in every version of numpy.
    return np.random.RandomState(seed).random((SIZE, SIZE))[ROWS // height, COLUMNS // width]


def clouds(seed: int, width: float, height: float | None = None) -> Array:
    """Noise blurred over about this many pixels."""
    waves = np.fft.fftfreq(SIZE)
    blur = np.exp(-((waves * width) ** 2) - (waves[:, None] * (height or width)) ** 2)
    noise = np.fft.ifft2(np.fft.fft2(specks(seed)) * blur).real
    return (0.5 + (noise - noise.mean()) / noise.std() / 5).round(6)


def courses(seed: int, width: int, height: int) -> Array:
    """Staggered blocks, lit from the top left. Their joints are 0."""
    course, down = np.divmod(ROWS, height)
    block, along = np.divmod((COLUMNS + course % 2 * width // 2) % SIZE, width)
    shades = 0.36 + 0.2 * specks(seed)[course, block] + 0.2 * clouds(seed + 1, 4)
    shades += 0.2 * ((down == 0) | (along == 0)) - 0.16 * ((down == height - 2) | (along == width - 2))
    return np.where((down == height - 1) | (along == width - 1), 0, shades)


def pebbles(seed: int, across: int, joint: float, drift: float = 0.0) -> Array:
    """Rounded stones, lit from the top left. Their joints are 0. As `drift` goes to 1, each moves round a circle."""
    jitter = specks(seed)[:4].reshape(-1, 2)[: across**2]
    middles = (np.indices((across, across)).reshape(2, -1).T + 0.8 * jitter) * SIZE / across
    angles = (jitter[:, 0] * 7 + drift) * 2 * np.pi
    middles += 1.3 * np.stack([np.cos(angles), np.sin(angles)], 1)
    apart = (np.dstack([ROWS, COLUMNS])[:, :, None] - middles + SIZE / 2) % SIZE - SIZE / 2
    distances = np.linalg.norm(apart, axis=3)
    nearest, (first, second) = distances.argmin(2), np.sort(distances)[..., :2].transpose(2, 0, 1)
    slope = apart[ROWS, COLUMNS, nearest] @ (0.36, 0.2) * across / SIZE
    return np.where(second - first < joint, 0, (0.45 + 0.25 * jitter[nearest, 1] - slope).clip(0.1).round(6))
