"""Model files into an OSRS world, and the game's own models out of one."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.format import Format, Option
from tilewright.engine.exchange.jobs import Export, Import
from tilewright.engine.models import MODEL_SUFFIXES
from tilewright.engine.osrs.grid import REGION_TILES
from tilewright.engine.osrs.modelling import AXES, PIVOTS, RAW_SUFFIXES, SHADINGS
from tilewright.engine.osrs.shapes import SCENERY, model_shape, models_for, shapes_of

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

AUTO = "auto"
_OPTIONS = (
    Option("name", "", "The object's name, if not the file's"),
    Option("scale", 0.0, "Tiles for each of the file's units; 0 chooses"),
    Option("up", "y", "The file's axis that points up", AXES),
    Option("turns", 0, "Quarter turns clockwise"),
    Option("pivot", AUTO, "What stands on the middle of the footprint", (AUTO, *PIVOTS)),
    Option("footprint", AUTO, "Tiles wide and long, such as 2x3"),
    Option("shading", "file", "Smooth or flat faces, or each as in the file", SHADINGS),
    Option("two_sided", AUTO, "Whether faces show from behind", (AUTO, "yes", "no")),
    Option("most_faces", 0, "Simplify to this many; 0 is the client's limit"),
)


def _read(job: Import) -> dict[str, Any]:
    from tilewright.engine.osrs.modelling.client import Client
    from tilewright.engine.osrs.modelling.fitting import Choices
    from tilewright.engine.osrs.modelling.importing import ConversionJob, add_model, named

    world: OsrsWorld = job.world
    options = job.options
    choices = Choices(
        scale=options["scale"] or None,
        up=options["up"],
        turns=options["turns"],
        pivot=None if options["pivot"] == AUTO else options["pivot"],
        footprint=_footprint(options["footprint"]),
        shading=options["shading"],
        two_sided={"yes": True, "no": False}.get(options["two_sided"]),
        most_faces=options["most_faces"] or None,
    )
    name, warnings = named(job.path, options["name"] or None)
    convert = ConversionJob(job.path, choices, Client.of(world))
    job.progress(None, "Converting the model")
    with job.aside():
        converted = convert({})
    imported = add_model(world, converted, name)
    for warning in (*warnings, *imported.warnings):
        job.warn(warning)
    if job.at:
        _, west, south = world.block(job.at, 0).low  # which refuses a place that is not there
        x, y = job.at if len(job.at) == 2 else (west + REGION_TILES // 2, south + REGION_TILES // 2)
        world.place(imported.object, x, y)
    return {key: value for key, value in imported._asdict().items() if key != "warnings"} | {"name": name}


def _footprint(text: str) -> tuple[int, int] | None:
    if text == AUTO:
        return None
    try:
        width, length = map(int, text.lower().replace(",", "x").split("x"))
    except ValueError:
        raise TilewrightError(f"The option footprint takes tiles such as 2x3, not {text[:40]!r}.") from None
    return width, length


def _write(job: Export) -> dict[str, Any]:
    from tilewright.engine.osrs.cache.container import gzip_stream
    from tilewright.engine.osrs.modelling.raw import raw_model_of

    models = _chosen_models(job)
    data = raw_model_of(job.world.definitions, models)
    job.path.write_bytes(gzip_stream(data) if job.target.suffix.lower() == ".gz" else data)
    return {"models": list(models)}


def _chosen_models(job: Export) -> tuple[int, ...]:
    if job.options["model"] >= 0:
        return (job.options["model"],)
    object_id, shape = job.options["object"], None
    if object_id < 0 and job.objects_only and len(rows := job.rows()) == 1:
        object_id, shape = int(rows["id"][0]), int(rows["shape"][0])
    if object_id < 0:
        raise TilewrightError(
            "Say which model to export: select one object, or set the option model or object to an id."
        )
    look = job.world.definitions.shown(object_id)
    if look and shape is None:
        shape = next(iter(shapes_of(look)), SCENERY)
    if not look or not (models := models_for(look, model_shape(shape or 0))):
        raise TilewrightError(f"Object {object_id} has no model in {job.world.path}. Choose another.")
    return models


def _is_raw(path: Path) -> bool:
    from tilewright.engine.osrs.modelling.raw import is_raw_model

    return is_raw_model(path)


MODEL = Format("model", "3D model, as a new object", MODEL_SUFFIXES, kinds=("osrs",), read=_read, read_options=_OPTIONS)
RAW_MODEL = Format(
    "osrs-model",
    "OSRS model",
    RAW_SUFFIXES,
    kinds=("osrs",),
    read=_read,
    write=_write,
    read_options=_OPTIONS,
    write_options=(Option("model", -1, "The id of a model"), Option("object", -1, "Or the id of an object")),
    recognises=_is_raw,
)
