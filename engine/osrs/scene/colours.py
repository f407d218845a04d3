"""The game's 16-bit HSL colours."""

from functools import cache

import numpy as np

from tilewright.engine.arrays import Array, divide

GAMMA = 0.8
TEXTURED = 1 << 16  # in place of a hue and saturation: the lightness scales a texture


def brighten(channels: Array) -> Array:
    """The brightness setting, applied to channels of 0..255."""
    return (256 * (channels / 256) ** GAMMA).astype(np.uint8)


@cache
def palette() -> Array:
    """RGBA bytes for each HSL16, followed by the greys that scale a texture for each light level."""
    hue, saturation, lightness = np.ix_((np.arange(64) + 0.5) / 64, (np.arange(8) + 0.5) / 8, np.arange(128) / 128)
    high = np.where(lightness < 0.5, lightness * (1 + saturation), lightness + saturation - lightness * saturation)
    low = 2 * lightness - high
    colours = np.full((TEXTURED + 128, 4), 255, np.uint8)
    for channel, shift in enumerate((1 / 3, 0, -1 / 3)):
        turn = (hue + shift) % 1
        ramp = np.clip(np.minimum(6 * turn, 6 * (2 / 3 - turn)), 0, 1)
        levels = (256 * (low + (high - low) * ramp)).astype(int)
        colours[:TEXTURED, channel] = brighten(np.arange(256))[levels.ravel()]
    colours[TEXTURED:, :3] = np.arange(0, 256, 2)[:, None]
    return colours


def shade(colours: Array, light: Array) -> Array:
    return (colours & ~127) + np.clip((colours & 127) * light >> 7, 2, 126)


def floor_hsl(rgb: int) -> tuple[float, float, float]:
    """Hue, saturation and lightness of a floor's RGB. The client leaves hues from magenta to red negative."""
    red, green, blue = (rgb >> 16 & 255) / 256, (rgb >> 8 & 255) / 256, (rgb & 255) / 256
    low, high = min(red, green, blue), max(red, green, blue)
    lightness, spread = (low + high) / 2, high - low
    if not spread:
        return 0.0, 0.0, lightness
    if red == high:
        sixths = (green - blue) / spread
    else:
        sixths = 2 + (blue - red) / spread if green == high else 4 + (red - green) / spread
    return sixths / 6, spread / (high + low if lightness < 0.5 else 2 - high - low), lightness


def pack(hue: Array, saturation: Array, lightness: Array) -> Array:
    """HSL16 from three values in 256ths. Bright colours lose saturation."""
    halvings = np.searchsorted((179, 192, 217, 243), lightness)
    return (divide(hue, 4) & 63) << 10 | (saturation >> halvings >> 5) << 7 | lightness >> 1
