"""Models in the game's own encodings, as servers pass them round: `.dat`, or the same gzipped."""

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.formats.models.encoder import encode_model
from tilewright.engine.osrs.formats.models.model import NO_TEXTURE, Model, merge_models
from tilewright.engine.osrs.formats.models.sections import MARKER_B, NEWER_MARKERS, spare_bytes, with_bias_flag
from tilewright.engine.osrs.modelling.client import DEPTH_BIASES, NEWER_ENCODINGS, Client, diameter
from tilewright.engine.osrs.modelling.converting import Converted, require_drawable
from tilewright.engine.osrs.modelling.fitting import MODEL_AXES, Choices, Fit
from tilewright.engine.paths import read_file

MOST_BYTES = 4 << 20  # more than the counts in a footer can reach
GREY = 80  # HSL16
MOST_SPARE_BYTES = 2  # some tools leave a version behind the sections


def is_raw_model(path: Path) -> bool:
    try:
        return path.stat().st_size <= MOST_BYTES and bool(decode_raw_model(_unpacked(read_file(path))))
    except (OSError, TilewrightError):
        return False


def raw_model_of(definitions: Definitions, ids: tuple[int, ...]) -> bytes:
    """One keeps its bytes. Several are merged, as the client would."""
    files = [definitions.model_file(id_) or b"" for id_ in ids]
    models = [model for model in decode_models(files) if isinstance(model, Model)]
    if len(models) < len(ids):
        raise TilewrightError(f"Model {' or '.join(map(str, ids))} is missing or damaged. Choose another.")
    merged = merge_models(models)
    return files[0] if len(ids) == 1 else encode_model(replace(merged, depth_biases=merged.depth_biases * 0))


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        data = (stream := zlib.decompressobj(zlib.MAX_WBITS | 16)).decompress(data, MOST_BYTES)
    except zlib.error as error:
        raise TilewrightError(f"It does not unpack ({error}). Copy it again.") from None
    if not stream.eof:
        raise TilewrightError("It is cut short, or too large for a game model. Copy it again, or choose another file.")
    return data


def decode_raw_model(data: bytes) -> Model:
    """Stricter than a cache's reader, since any file might be handed to it."""
    if not isinstance(model := decode_models([data])[0], Model):
        raise TilewrightError(str(model))
    if not len(model.faces) or spare_bytes(data) > MOST_SPARE_BYTES:
        raise TilewrightError("It is no game model, or one without faces. Choose another file.")
    return model


class RawSource:
    def __init__(self, data: bytes) -> None:
        self._data = _unpacked(data)
        self._model = decode_raw_model(self._data)

    def convert(self, choices: Choices, client: Client) -> Converted:
        """It keeps its bytes, unless a choice changes it or the client could not read them."""
        own, most = self._model, min(choices.most_faces or client.most_faces, client.most_faces)
        if len(own.faces) > most or len(own.vertices) > client.most_faces:
            raise TilewrightError(
                f"It has {len(own.faces):,} faces and {len(own.vertices):,} vertices, over the limit of {most:,} faces "
                f"and {client.most_faces:,} vertices. Import it as OBJ or glTF, which can be simplified."
            )
        points, warnings = own.vertices / MODEL_AXES, list[str]()
        fit = Fit.of(points, replace(choices, scale=choices.scale or 1, pivot=choices.pivot or "origin"), client)
        if choices.scale not in (None, 1):
            require_drawable(fit.placed(points), fit.scale, client)
        model = replace(own, vertices=np.rint(fit.placed(points)).astype(np.int32))
        if diameter(model.vertices) >= client.widest:
            warnings.append("It is so large that only a recent or altered client draws it.")
        if choices.shading != "file":
            drawn = model.render_types < 2
            model.render_types = np.where(drawn, np.uint8(choices.shading == "flat"), model.render_types)
        if lacking := sorted(set(np.unique(model.textures).tolist()) - {NO_TEXTURE, *client.textures}):
            model = _untextured(model, np.isin(model.textures, lacking))
            warnings.append(f"Faces with textures that the cache lacks are grey: {', '.join(map(str, lacking))}.")
        same = all(np.array_equal(getattr(model, n), getattr(own, n)) for n in ("vertices", "render_types", "textures"))
        if same and _reads(client, self._data):
            data = with_bias_flag(self._data) if client.revisions.stop > DEPTH_BIASES else self._data
        else:
            data = _encoded(model, client, warnings)
        return replace(Converted.of(model, data, fit.scale, choices), warnings=warnings)


def _reads(client: Client, data: bytes) -> bool:
    if data.endswith(NEWER_MARKERS):
        return client.revisions.start >= NEWER_ENCODINGS
    return not (client.is_317 and data.endswith(MARKER_B))


def _encoded(model: Model, client: Client, warnings: list[str]) -> bytes:
    if len(model.bone_weights) or model.depth_biases.any():
        warnings.append("Its bone weights and depth biases are left out.")
    model = replace(model, depth_biases=np.zeros_like(model.depth_biases))
    if not _reads(client, data := encode_model(model)):
        textured, hidden = model.textures != NO_TEXTURE, model.render_types > 1
        # That encoding hides a face, or blackens it, by its alpha.
        alphas = np.where(hidden, 257 - model.render_types.astype(int), model.alphas).astype(np.uint8)
        model = replace(model, alphas=alphas, render_types=model.render_types * ~hidden)
        model.colours = np.where(textured, np.uint16(127), model.colours)
        if not _reads(client, data := encode_model(model)):
            warnings.append("It has more texture mappings than a 317 client reads, so its textured faces are grey.")
            data = encode_model(_untextured(model, textured))
    return data


def _untextured(model: Model, faces: Array) -> Model:
    textures = np.where(faces, np.int16(NO_TEXTURE), model.textures)
    return replace(model, textures=textures, colours=np.where(faces, np.uint16(GREY), model.colours))
