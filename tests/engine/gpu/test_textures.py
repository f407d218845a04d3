"""Textures of any sizes share pages without overlapping, in any order of arrival."""

import numpy as np
import pytest
from pyglet import gl

from tilewright.engine.gpu import textures
from tilewright.engine.gpu.textures import ARRAY, TextureArray
from tilewright.engine.world.texture import Texture, mipmaps


def pages_of(array, level):
    gl.glBindTexture(ARRAY, array.texture)
    side, count = gl.GLint(), gl.GLint()
    gl.glGetTexLevelParameteriv(ARRAY, level, gl.GL_TEXTURE_WIDTH, side)
    gl.glGetTexLevelParameteriv(ARRAY, level, gl.GL_TEXTURE_DEPTH, count)
    pages = np.zeros((count.value, side.value, side.value, 4), np.uint8)
    gl.glGetTexImage(ARRAY, level, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pages.ctypes.data)
    return pages


@pytest.mark.parametrize(("seed", "most_pages"), [(0, 256), (1, 256), (2, 256), (3, 2)])
def test_every_level_of_every_texture_is_where_its_material_says(gl_context, monkeypatch, seed, most_pages):
    monkeypatch.setattr(textures, "limit", lambda _: most_pages)
    luck, array, given, materials = np.random.default_rng(seed), TextureArray(), {}, {}
    monkeypatch.setattr(array.materials, "write", lambda id_, records: materials.update({id_: records[0]}))
    for _ in range(8):
        sides = {int(id_): 1 << luck.integers(9) for id_ in luck.integers(60, size=6)}
        fresh = {id_: Texture(mipmaps(luck.integers(256, size=(n, n, 4), dtype="u1"))) for id_, n in sides.items()}
        array.add(fresh)
        given = fresh | given

    levels = [pages_of(array, level) for level in range(max(len(texture.levels) for texture in given.values()))]
    assert len(levels[0]) <= most_pages
    for id_, texture in given.items():
        (*_, page), (x, y, side, last_level), _ = materials[id_].astype(int)
        assert (side, last_level + 1) == (len(texture.levels[0]), len(texture.levels))
        for level, pixels in enumerate(texture.levels):
            assert np.array_equal(levels[level][page, y >> level :, x >> level :][: len(pixels), : len(pixels)], pixels)
    array.delete()
