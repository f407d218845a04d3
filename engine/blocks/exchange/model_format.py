"""A model file into a block map, as a new tile."""

from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.format import Format
from tilewright.engine.exchange.jobs import Import
from tilewright.engine.models import MODEL_SUFFIXES, load_model
from tilewright.engine.world.box import Box


def _read(job: Import) -> dict[str, object]:
    from tilewright.engine.blocks.tileset import add_files

    world, before = job.world, job.world.tileset
    if job.at:
        world.require_cells(Box.of_cell(world.cell_of(job.at)))
    job.progress(None, "Reading the model")
    with job.aside():  # before anything is copied, and because a tile set would take a bad file as a placeholder
        job.warnings += load_model(job.path).warnings
    tileset = add_files(before, [job.path], copy_to=world.path.parent)
    if not (names := tileset.names[len(before.names) :]):
        raise TilewrightError(f"{world.path} has a tile of {job.path.name} already. Use that one, or rename the file.")
    world.set_tileset(tileset)
    if job.at:
        world.put_tiles([job.at], names[0])
    return {"tile": names[0]}


TILE = Format("tile", "3D model, as a new tile", MODEL_SUFFIXES, kinds=("blocks",), read=_read)
