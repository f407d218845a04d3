"""From a model file to a new object."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tilewright.engine.errors import TilewrightError
from tilewright.engine.models import Mesh, load_model
from tilewright.engine.osrs.assets import MODELS_ADDED, next_model_id, with_files
from tilewright.engine.osrs.formats.object_edits import EMPTY, Opcodes
from tilewright.engine.osrs.formats.payloads import NO_ID
from tilewright.engine.osrs.modelling import RAW_SUFFIXES
from tilewright.engine.osrs.modelling.client import LONG_MODEL_IDS, Client
from tilewright.engine.osrs.modelling.converting import Converted, MeshSource
from tilewright.engine.osrs.modelling.fitting import Choices
from tilewright.engine.osrs.modelling.objects import add_object, changed_file, checked_text
from tilewright.engine.osrs.modelling.raw import RawSource
from tilewright.engine.paths import read_file
from tilewright.engine.workers import Workshop

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

USUAL_NAME = "Model"


class ImportedModel(NamedTuple):
    object: int
    model: int
    faces: int
    vertices: int
    warnings: list[str]


def import_model(
    world: "OsrsWorld", source: str | Path | Mesh, name: str | None = None, **choices: Any
) -> ImportedModel:
    """Adds a model and an object that shows it. The choices are those of `Choices`."""
    world.store.require_transaction()
    if unknown := choices.keys() - Choices.__annotations__.keys():
        raise TilewrightError(
            f"An import has no {min(unknown)}. Use any of: name, {', '.join(Choices.__annotations__)}."
        )
    source = source if isinstance(source, Mesh) else Path(source)
    name, warnings = named(source, name)
    imported = add_model(world, ConversionJob(source, Choices(**choices), Client.of(world))({}), name)
    return imported._replace(warnings=warnings + imported.warnings)


def add_model(world: "OsrsWorld", converted: Converted, name: str) -> ImportedModel:
    if (model_id := next_model_id(world)) >= NO_ID and Client.of(world).revisions.start < LONG_MODEL_IDS:
        raise TilewrightError(
            f"{world.path} has used the model ids below {NO_ID:,}. Use a cache of revision 237 or later."
        )
    opcodes = Opcodes(EMPTY, world.definitions.framing)
    opcodes.set_model(model_id)
    opcodes.set_light(*converted.light)
    data = changed_file(world, bytes(opcodes), {"name": name, "size": converted.footprint}, name)
    with world.store.announcing_later():
        object_id = add_object(world, data)
        world.store.set_value(MODELS_ADDED, with_files(world.store.values[MODELS_ADDED], {model_id: converted.data}))
    return ImportedModel(object_id, model_id, converted.faces, converted.vertices, converted.warnings)


def named(source: Path | Mesh, name: str | None) -> tuple[str, list[str]]:
    """The name given, or else the file's where a cache can store that, and any warning."""
    if name is not None or isinstance(source, Mesh):
        return checked_text("name", USUAL_NAME if name is None else name), []
    try:
        return checked_text("name", source.stem.removesuffix(".dat")), []
    except TilewrightError:
        return USUAL_NAME, [f"A cache cannot store the file's name, so the object is called {USUAL_NAME}."]


@dataclass
class ConversionJob:
    """A worker reads the file once, however many choices are tried."""

    source: Path | Mesh
    choices: Choices
    client: Client

    def __call__(self, workshop: Workshop) -> Converted:
        source = self.source
        contents = None if source in workshop else _contents(source)
        try:
            if contents is not None:
                workshop[source] = MeshSource(contents) if isinstance(contents, Mesh) else RawSource(contents)
            return workshop[source].convert(self.choices, self.client)
        except TilewrightError as error:
            raise TilewrightError(
                f"Cannot import {source if isinstance(source, Path) else 'the mesh'}. {error}"
            ) from None


def _contents(source: Path | Mesh) -> Mesh | bytes:
    if isinstance(source, Mesh):
        return source
    return read_file(source) if source.suffix.lower() in RAW_SUFFIXES else load_model(source)
