"""Tiny caches, for tests whose expected values come from arithmetic.

Ids are handed out in order from 0, and all coordinates are world tiles:

    tiny = TinyCache()
    tiny.region(12850, height=80).flags[0, 3, 4] = 1
    crate = tiny.box_object(name="Crate", width=2)
    tiny.place(crate, 3210, 3210, rotation=1)
    world = OsrsWorld(tiny.write(tmp_path / "cache"))
"""

import json
from itertools import product

import numpy as np

from tilewright.engine.osrs.cache import Cache, GroupWrite
from tilewright.engine.osrs.definitions import (
    BASES,
    CONFIGS,
    FRAMES,
    MODELS,
    OBJECT_DEFINITIONS,
    OVERLAYS,
    SEQUENCES,
    SPRITES,
    TEXTURES,
    UNDERLAYS,
    VARBITS,
)
from tilewright.engine.osrs.formats.floors import Overlay, Underlay, encode_overlay, encode_underlay
from tilewright.engine.osrs.formats.frames import Base, Frame, encode_base, encode_frame
from tilewright.engine.osrs.formats.locations import LOCATION, encode_locations
from tilewright.engine.osrs.formats.models.encoder import encode_model
from tilewright.engine.osrs.formats.models.model import Model
from tilewright.engine.osrs.formats.objects import ObjectDefinition, encode_object
from tilewright.engine.osrs.formats.sequences import Sequence, encode_sequence
from tilewright.engine.osrs.formats.sprites import Sprite, SpriteFrame, encode_sprite
from tilewright.engine.osrs.formats.terrain import DEFAULT_HEIGHT, Terrain, encode_terrain
from tilewright.engine.osrs.formats.textures import TextureDefinition, encode_texture
from tilewright.engine.osrs.formats.varbits import Varbit, encode_varbit
from tilewright.engine.osrs.grid import region_at
from tilewright.engine.osrs.regions.map_groups import MAPS

GRASS_RGB = 0x408020
RED = 7 << 7 | 64  # HSL16
MOVE, ROTATE, SCALE, FADE = 1, 2, 3, 5
MODEL_SHAPES = (0, 1, 2, 3, 4, 9, 10, *range(12, 23))


def box_model(size=(96, 128, 96), centre=(0, 0), colour=RED, alpha=None):
    """A closed box of (east, up, north) model units that stands on the ground. Every vertex and face has label 0."""
    (width, height, length), (x, z) = size, centre
    vertices = list(product((x - width // 2, x + width // 2), (-height, 0), (z - length // 2, z + length // 2)))
    sides = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    model = Model.plain(vertices, [face for a, b, c, d in sides for face in ((a, b, c), (a, c, d))], colour)
    model.vertex_labels[:] = model.face_labels[:] = 0
    if alpha is not None:
        model.alphas[:], model.has_alpha = alpha, True
    return model


class TinyCache:
    """Underlay 0 is grass. The lists hold files by id, and may be changed: None leaves a file out."""

    def __init__(self, wide=False):
        self.wide = wide
        self.terrains, self.locations, self.keys = {}, {}, {}
        self.underlays, self.overlays, self.objects, self.sequences, self.varbits = [], [], [], [], []
        self.models, self.bases, self.textures, self.sprites = [], [], [], []
        self.frame_sets, self.sprite_names = [], []
        self.other_groups = {}  # lists of files, by index and group
        self.underlay(GRASS_RGB)

    def region(self, region=12850, height=0, underlay=0, key=None):
        """Adds a level region, or one with generated heights for None. Its terrain may be changed until `write`."""
        terrain = self.terrains[region] = Terrain.empty(self.wide)
        terrain.height_bytes[0] = DEFAULT_HEIGHT if height is None else max(height // 8, 1)
        terrain.underlays[0] = underlay
        self.locations[region] = []
        if key:
            self.keys[region] = tuple(key)
        return terrain

    def place(self, id, x, y, plane=0, shape=10, rotation=0):
        self.locations[region_at(x, y)].append((id, plane, x % 64, y % 64, shape, rotation))

    def underlay(self, rgb):
        return _added(self.underlays, encode_underlay(Underlay(rgb)))

    def overlay(self, rgb=0, **fields):
        return _added(self.overlays, encode_overlay(Overlay(rgb, **fields)))

    def varbit(self, varp, lowest, highest):
        return _added(self.varbits, encode_varbit(Varbit(varp, lowest, highest)))

    def model(self, model):
        return _added(self.models, encode_model(model))

    def object(self, **fields):
        return _added(self.objects, encode_object(ObjectDefinition(**fields)))

    def box_object(self, model=None, **fields):
        """An object that shows one model, by default `box_model()`, in every shape."""
        models = (self.model(model or box_model()),) * len(MODEL_SHAPES)
        return self.object(models=models, shapes=MODEL_SHAPES, **fields)

    def sequence(self, values, durations, loop_length=-1, kind=MOVE):
        """One frame for each (x, y, z) of `values`, acting on label 0. Model y is down."""
        base = Base((kind,), ((0,),))
        base_id = _added(self.bases, encode_base(base))
        group = _added(self.frame_sets, [encode_frame(Frame(base_id, (0,), (tuple(v),)), base) for v in values])
        frames = tuple((group, file) for file in range(len(values)))
        return _added(self.sequences, encode_sequence(Sequence(frames, tuple(durations), loop_length)))

    def sprite(self, pictures, name=None):
        """One frame for each array of 0xRRGGBB, [row, column]. 0 is transparent."""
        pictures = [np.asarray(picture) for picture in pictures]
        palette = np.unique(np.concatenate([[0], *(picture.ravel() for picture in pictures)]))
        frames = [SpriteFrame(0, 0, np.searchsorted(palette, picture)) for picture in pictures]
        height, width = np.max([picture.shape for picture in pictures], 0).tolist()
        self.sprite_names.append(name)
        return _added(self.sprites, encode_sprite(Sprite(width, height, palette, frames)))

    def texture(self, picture, average=RED, opaque=True, direction=0, speed=0):
        """`picture` is 64 or 128 pixels square."""
        definition = TextureDefinition(self.sprite([picture]), average, opaque, direction, speed)
        return _added(self.textures, encode_texture(definition))

    def write(self, folder, key_file=True):
        """Creates the cache, with an xteas.json if any region has a key, and returns the folder."""
        Cache.create(folder, [*self._maps(), *self._definitions(), *self._assets()]).close()
        if key_file and self.keys:
            entries = [{"mapsquare": region, "key": key} for region, key in self.keys.items()]
            (folder / "xteas.json").write_text(json.dumps(entries), encoding="utf-8")
        return folder

    def _maps(self):
        for number, (region, terrain) in enumerate(self.terrains.items()):
            name = f"{region >> 8}_{region & 255}"
            locations = encode_locations(np.array(self.locations[region], LOCATION))
            yield GroupWrite(MAPS, 2 * number, {0: encode_terrain(terrain)}, f"m{name}")
            yield GroupWrite(MAPS, 2 * number + 1, {0: locations}, f"l{name}", self.keys.get(region))

    def _definitions(self):
        groups = {
            (CONFIGS, UNDERLAYS): self.underlays,
            (CONFIGS, OVERLAYS): self.overlays,
            (CONFIGS, OBJECT_DEFINITIONS): self.objects,
            (CONFIGS, SEQUENCES): self.sequences,
            (CONFIGS, VARBITS): self.varbits,
            (TEXTURES, 0): self.textures,
            **self.other_groups,
            **{(FRAMES, group): frames for group, frames in enumerate(self.frame_sets)},
        }
        return [GroupWrite(*address, _present(files)) for address, files in groups.items() if _present(files)]

    def _assets(self):
        for index, files in ((MODELS, self.models), (BASES, self.bases)):
            yield from (GroupWrite(index, group, {0: data}) for group, data in _present(files).items())
        for group, data in _present(self.sprites).items():
            yield GroupWrite(SPRITES, group, {0: data}, self.sprite_names[group] or f"sprite{group}")


def _added(files, data):
    files.append(data)
    return len(files) - 1


def _present(files):
    return {id_: data for id_, data in enumerate(files) if data is not None}
