"""The files behind one model, and what could not be taken from them."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.images import decode_image
from tilewright.engine.models.mesh import Material
from tilewright.engine.paths import find_file, read_file

_URL = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+://", re.IGNORECASE)


@dataclass(eq=False)
class Texture:
    image: Array

    def __post_init__(self) -> None:
        self.image.flags.writeable = False

    @cached_property
    def key(self) -> str:
        digest = hashlib.sha256(repr(self.image.shape).encode())
        digest.update(self.image.data)
        return digest.hexdigest()[:32]

    @cached_property
    def opaque(self) -> "Texture":
        if self.image[..., 3].min() == 255:
            return Texture(self.image)
        image = self.image.copy()
        image[..., 3] = 255
        return Texture(image)


def make_material(
    name: str, texture: Texture | None, *, blend: bool, emissive: bool, double_sided: bool = False
) -> Material:
    image, key = (texture.image, texture.key) if texture else (None, None)
    return Material(name, image, key, blend, double_sided, emissive)


class Sources:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.files = [path]
        self.warnings: list[str] = []
        self._contents: dict[Path, bytes] = {}
        self._textures: dict[str | bytes, Texture | None] = {}

    def warn(self, problem: str) -> None:
        self.warnings.append(f"{self.path.name}: {problem}")

    def find(self, name: str, folder: Path | None = None) -> Path:
        """A file that the model names. A missing one is noted too, so that its arrival can be watched for."""
        folder = folder or self.path.parent
        if _URL.match(name):
            raise TilewrightError(f"{name} is a URL, which is never fetched. Put the file beside the model.")
        try:
            path = find_file(name, folder)
        except TilewrightError:
            if "\0" not in name:
                written = Path(name.replace("\\", "/"))
                if not written.anchor and ":" not in name:
                    self.files.append(folder / written)
                self.files.append(folder / written.name)
            raise
        self.files.append(path)
        return path

    def read(self, path: Path) -> bytes:
        if path not in self._contents:
            self._contents[path] = read_file(path)
        return self._contents[path]

    def texture(self, name: str, folder: Path | None = None) -> Texture | None:
        """The image in a file, or nothing and a warning."""
        written = f"{folder or ''}/{name}"
        if written not in self._textures:
            try:
                self._textures[written] = self.embedded_texture(name, self.read(self.find(name, folder)))
            except TilewrightError as error:
                self.warn(f"a texture is left out. {error}")
                self._textures[written] = None
        return self._textures[written]

    def embedded_texture(self, name: str, data: bytes) -> Texture | None:
        if data not in self._textures:
            try:
                self._textures[data] = _decoded(data)
            except TilewrightError as error:
                self.warn(f'the texture "{name}" is left out. {error}')
                self._textures[data] = None
        return self._textures[data]


# The pieces of a kit mostly share a texture or two, which each of them names or embeds again.
@lru_cache(maxsize=8)
def _decoded(data: bytes) -> Texture:
    return Texture(decode_image(data, "It"))
