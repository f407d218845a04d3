"""Reads the material libraries of Wavefront OBJ files."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.sources import Sources

_NUMBER = r"[-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?"
# A name may hold a hash, as in "Material #25", so only one that stands alone starts a comment after a name.
_COMMENT = re.compile(r"\s#+(?:\s.*)?$")
_MAP_OPTION = re.compile(rf"-(?:(o|s|t|mm)((?:\s+{_NUMBER}(?=\s)){{1,3}})|[a-z]+\s+\S+)\s+")


@dataclass
class MtlMaterial:
    folder: Path | None = None
    colour: tuple[float, ...] = (1.0, 1.0, 1.0)
    opacity: float | None = None
    glows: bool = False
    glow_map: str = ""
    texture: str = ""
    uv_offset: tuple[float, ...] = (0.0, 0.0)
    uv_scale: tuple[float, ...] = (1.0, 1.0)


def decode_text(data: bytes) -> str:
    """OBJ and MTL name no encoding. Names that are not UTF-8 still have to match between the two."""
    # ZBrush ends its files with a NUL.
    return data.decode(json.detect_encoding(data), "replace").replace("\0", "")


def statements(text: str) -> Iterator[tuple[str, str]]:
    """The keyword and the rest of each line."""
    for line in text.replace("\\\r\n", " ").replace("\\\n", " ").splitlines():
        if len(words := line.split(None, 1)) == 2:
            yield words[0], (_COMMENT.sub("", words[1]) if "#" in words[1] else words[1]).rstrip()


def number_text(text: str) -> str:
    """Without its comment, and with points for the decimal commas that some exporters take from the system."""
    return text.partition("#")[0].replace(",", ".")


def read_libraries(names: str, sources: Sources) -> dict[str, MtlMaterial]:
    """The materials of one `mtllib` line, which holds several names or one name with spaces."""
    several = re.split(r"(?i)(?<=\.mtl)\s+", names.replace("\\ ", " ").replace('"', ""))
    materials: dict[str, MtlMaterial] = {}
    for name in several:
        try:
            path = sources.find(name)
            materials = _parse(path, sources) | materials
        except TilewrightError as error:
            sources.warn(f"a material library is left out. {error}")
    return materials


def _parse(path: Path, sources: Sources) -> dict[str, MtlMaterial]:
    materials = {}
    material = MtlMaterial()
    for keyword, rest in statements(decode_text(sources.read(path))):
        try:
            match keyword.lower():
                case "newmtl":
                    material = materials[rest] = MtlMaterial(path.parent)
                case "kd":
                    material.colour = _colour(rest)
                case "ke":
                    material.glows = max(_colour(rest)) > 0
                case "d":
                    material.opacity = _numbers(rest.removeprefix("-halo"))[0]
                case "tr" if material.opacity is None:
                    material.opacity = 1 - _numbers(rest)[0]
                case "map_kd":
                    material.texture, options = _map(rest)
                    material.uv_offset = (*options.get("o", ()), 0.0, 0.0)[:2]
                    material.uv_scale = (*options.get("s", ()), 1.0, 1.0)[:2]
                case "map_ke":
                    material.glow_map = _map(rest)[0]
        except (ValueError, IndexError):
            sources.warn(f'"{keyword} {rest[:60]}" in {path.name} is left out. Write it with plain numbers.')
    return materials


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, number_text(text).split()))


def _colour(text: str) -> tuple[float, ...]:
    numbers = _numbers(text)
    return numbers[:3] if len(numbers) >= 3 else (numbers[0],) * 3


def _map(text: str) -> tuple[str, dict[str, tuple[float, ...]]]:
    """A texture's file name, and the numeric options written before it."""
    options, at = {}, 0
    while option := _MAP_OPTION.match(text, at):
        if option[1]:
            options[option[1]] = _numbers(option[2])
        at = option.end()
    return text[at:].strip('"'), options
