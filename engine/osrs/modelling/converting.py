"""Makes a game model of any mesh."""

from dataclasses import dataclass, field, replace

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models import Mesh
from tilewright.engine.models.surface import triangle_normals
from tilewright.engine.osrs.formats.models.encoder import encode_model
from tilewright.engine.osrs.formats.models.model import Model
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.modelling.client import EARLY_FACES, NEWER_ENCODINGS, Client, diameter
from tilewright.engine.osrs.modelling.colouring import nearest_colours
from tilewright.engine.osrs.modelling.fitting import LEAST_FACES, Choices, Fit, footprint_of
from tilewright.engine.osrs.modelling.surface import Surface, packed

# The game's usual light dims a level face to 76/128 and leaves a shaded one black. With this much more ambient light
# and softer contrast, colours can be stored as they are in the file.
LIGHT = 32, 500
ATTEMPTS = 4


@dataclass(frozen=True)
class Converted:
    data: bytes
    faces: int
    vertices: int
    size: tuple[float, float, float]  # tiles: wide, long, high
    scale: float
    footprint: tuple[int, int]
    light: tuple[int, int] = (0, 0)
    two_sided: bool = False
    warnings: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, model: Model, data: bytes, scale: float, choices: Choices) -> "Converted":
        width, height, length = (np.ptp(model.vertices, axis=0) / TILE).tolist()
        footprint = choices.footprint or footprint_of(model.vertices)
        return cls(data, len(model.faces), len(model.vertices), (width, length, height), scale, footprint)


class MeshSource:
    """Keeps the slow steps, so that other choices are quick to try."""

    def __init__(self, mesh: Mesh) -> None:
        self._surface = Surface.of(mesh)
        self._simplified: dict[int, Surface] = {}
        self._warnings = [*mesh.warnings, *["Its animations are left out."] * bool(mesh.animations)]

    def convert(self, choices: Choices, client: Client) -> Converted:
        whole, warnings = self._surface, list(self._warnings)
        fit = Fit.of(whole.points, choices, client)
        model, surface = self._within_limits(fit, choices, client)
        if choices.scale is None and fit.scale != 1:
            warnings.append(
                f"It is too {'large' if fit.scale < 1 else 'small'} as it is, so its scale is {fit.scale:g}."
            )
        if surface is not whole:
            warnings.append(f"It is simplified from {len(whole.triangles):,} faces to {len(model.faces):,}.")
        if max(len(model.faces), len(model.vertices)) > EARLY_FACES and client.revisions.start < NEWER_ENCODINGS:
            warnings.append(
                f"Clients as old as this cache may stop at {EARLY_FACES:,} faces. If yours does, allow no more."
            )
        converted = Converted.of(model, encode_model(model), fit.scale, choices)
        return replace(converted, light=LIGHT, two_sided=bool(_backed(surface, choices).any()), warnings=warnings)

    def _within_limits(self, fit: Fit, choices: Choices, client: Client) -> tuple[Model, Surface]:
        surface, most = self._surface, min(choices.most_faces or client.most_faces, client.most_faces)
        require_drawable(fit.placed(surface.points), fit.scale, client)
        for _ in range(ATTEMPTS):
            excess = (faces := len(surface.triangles) + int(_backed(surface, choices).sum())) / most
            if excess <= 1:
                model = _model(surface, fit, choices)
                if (excess := len(model.vertices) / client.most_faces) <= 1:
                    require_drawable(model.vertices, fit.scale, client)
                    return model, surface
            if (target := max(int(len(surface.triangles) / excess), LEAST_FACES)) not in self._simplified:
                self._simplified[target] = self._surface.simplified(target)
            if not len((surface := self._simplified[target]).triangles):
                break
        raise TilewrightError(
            f"It has {len(self._surface.triangles):,} faces and {len(self._surface.points):,} vertices. The limit is "
            f"{most:,} faces and {client.most_faces:,} vertices, and simplifying it leaves {faces:,} faces. "
            "Join or remove its small parts, or split it into several models."
        )


def require_drawable(vertices: Array, scale: float, client: Client) -> None:
    if (across := diameter(vertices)) >= client.widest:
        raise TilewrightError(
            f"It would span {across / TILE:,.1f} tiles around its pivot, and the client draws only what is under "
            f"{client.widest / TILE:.1f}. Use a scale below {0.99 * scale * client.widest / across:.3g}."
        )


def _backed(surface: Surface, choices: Choices) -> Array:
    return surface.two_sided if choices.two_sided is None else np.full(len(surface.triangles), choices.two_sided)


def _model(surface: Surface, fit: Fit, choices: Choices) -> Model:
    points = np.rint(fit.placed(surface.points)).astype(np.int64)
    fronts = np.flatnonzero(triangle_normals(points, surface.triangles).any(1))
    if not len(fronts):
        raise TilewrightError(f"At a scale of {fit.scale:g} it shrinks to nothing. Use a larger one, or another pivot.")
    faces = np.concatenate([fronts, fronts[_backed(surface, choices)[fronts]]])
    is_back = np.arange(len(faces)) >= len(fronts)
    flat = surface.flat[faces] if choices.shading == "file" else np.full(len(faces), choices.shading == "flat")
    corners = surface.triangles[faces]
    # Smooth faces share a vertex only where they are to be lit as one. Flat ones take any that is there.
    kinds = 2 * surface.creases[faces].astype(np.int64) * (choices.shading == "file") + is_back[:, None]
    lit_as = np.zeros(len(points), np.int64)
    lit_as[corners[~flat]] = kinds[~flat]
    keys = packed(points - points.min(0), 12)[corners] << 26 | np.where(flat[:, None], lit_as[corners], kinds)
    for table in (corners, keys):
        table[is_back] = table[is_back, ::-1]
    _, firsts, numbers = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    order = np.argsort(firsts)  # in order of first use, which keeps the steps between indexes short
    rgba = surface.colours[faces]
    distinct, places = np.unique(packed(np.rint(rgba[:, :3]), 8), return_inverse=True)
    colours = nearest_colours(distinct[:, None] >> np.array([0, 8, 16]) & 255)[places]
    model = Model.plain(points[corners.ravel()[firsts[order]]], np.argsort(order)[numbers], colours)
    model.alphas[:], model.render_types[:] = 255 - np.rint(rgba[:, 3]), flat
    return model
