"""The village's colour scheme, in the game's 16-bit HSL."""

import colorsys


def hsl(rgb: int) -> int:
    hue, lightness, saturation = colorsys.rgb_to_hls(*(channel / 256 for channel in rgb.to_bytes(3)))
    return int(hue * 64) << 10 | min(int(saturation * 8), 7) << 7 | int(lightness * 128)


LEAF = hsl(0x4C8A2C)
DARK_LEAF = hsl(0x37752E)
PALE_LEAF = hsl(0x7FA838)
NEEDLES = hsl(0x25613F)
AUTUMN = hsl(0xD07A22)
BLOSSOM = hsl(0xDCA8B4)
STRAW = hsl(0xD9AE48)

BARK = hsl(0x5C3F28)
TIMBER = hsl(0x48301F)
WOOD = hsl(0x8C6238)
PALE_WOOD = hsl(0xB98E58)
PLASTER = hsl(0xDAD2C0)
OCHRE = hsl(0xE3BC76)
ROSE = hsl(0xD4B0A4)
STONE = hsl(0x948C7E)
PALE_STONE = hsl(0xB5AD9C)
IRON = hsl(0x2E3036)
GLASS = hsl(0x3C6484)
WATER = hsl(0x5AA8D8)

WHITE = hsl(0xF0EEE8)
RED = hsl(0xC03428)
BLUE = hsl(0x3060B0)
TEAL = hsl(0x2C7C74)
VIOLET = hsl(0x8C5CC8)
YELLOW = hsl(0xFCCC38)
ORANGE = hsl(0xFA7418)
