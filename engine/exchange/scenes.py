"""The formats that take a world to another engine: glTF, OBJ, Godot, and a block map without links."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from tilewright.engine.blocks.files import MAP_SUFFIX
from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.format import Format, Option
from tilewright.engine.exchange.jobs import Export

if TYPE_CHECKING:
    from tilewright.engine.scenes.description import Request, Scene
    from tilewright.engine.scenes.gltf import GltfWriter
    from tilewright.engine.scenes.obj import ObjWriter

_LIGHT = Option("light", "baked", "Baked looks as it does here. With none, your own lights shade it", ("baked", "none"))
_ANIMATIONS = Option("animations", True, "Moving models get morph targets")
_METRES = Option("metres", 0.0, "The size of a tile. 0 is the kit's cell size, or else 1")
_OBJECT = Option("object", "", "An object's id or a tile's name, to export that model alone")
_MOST_METRES = 1000


def _request(job: Export, collision: bool) -> "Request":
    from tilewright.engine.scenes.description import Request

    options, metres = job.options, job.options.get("metres", 0)
    if not (metres == 0 or 1 / _MOST_METRES <= metres <= _MOST_METRES):
        raise TilewrightError(f"A tile cannot be {metres:g} metres. Use 0.001 to {_MOST_METRES:,}, or 0.")
    area, rows = None if job.objects_only else job.area, None if job.handles is None else job.rows()
    baked, moving = options.get("light") == "baked", options.get("animations", False)
    return Request(job.box, area, rows, baked, collision, moving, metres)


@contextmanager
def _scene(job: Export, collision: bool = False) -> Iterator["Scene"]:
    from tilewright.engine.scenes.description import Scene

    request, scenery = _request(job, collision), job.world.scenery
    if wanted := job.options["object"].strip():
        scene = Scene("Model", (node for node in scenery.describe_alone(wanted, request)), request.baked)
    else:
        scene = scenery.describe(request, job)
    scene.name = scene.name.encode(errors="replace").decode()  # a file's name need not be Unicode
    with closing(scene.nodes):
        yield scene


def _figures(job: Export, writer: "GltfWriter | ObjWriter") -> dict[str, int]:
    if not writer.nodes:
        wanted = job.options["object"].strip()
        what = f"{wanted[:80]!r} has no model" if wanted else "There is nothing to see in that part of the world"
        raise TilewrightError(f"{what}, so {job.target.name} was not written. Choose something else to export.")
    return {"nodes": writer.nodes, "triangles": writer.triangles}


def _save(path: Path, chunks: Iterable[bytes | memoryview]) -> None:
    with path.open("wb") as file:
        file.writelines(chunks)


def _write_glb(job: Export, collision: bool = False) -> dict[str, int]:
    from tilewright.engine.scenes.gltf import GltfWriter

    with _scene(job, collision) as scene:
        figures = _figures(job, writer := GltfWriter(scene, job))
    with job.aside():
        _save(job.path, writer.glb())
    return figures


def _write_gltf(job: Export) -> dict[str, int]:
    from tilewright.engine.scenes.gltf import GltfWriter

    buffer = _beside(job, f"{job.path.stem}.bin")
    with _scene(job) as scene:
        figures = _figures(job, writer := GltfWriter(scene, job))
    with job.aside():
        text, chunks = writer.gltf(quote(buffer.name, errors="surrogateescape"))
        _save(job.path, [text])
        _save(buffer, chunks)
    return figures


def _write_obj(job: Export) -> dict[str, int]:
    from tilewright.engine.scenes.obj import ObjWriter, plain_word

    stem = plain_word(job.path.stem)
    library, folder = _beside(job, f"{stem}.mtl"), _beside(job, f"{stem}_textures")
    with _scene(job) as scene:
        figures = _figures(job, writer := ObjWriter(scene))
    _save(job.path, writer.geometry(library.name, job))
    library.write_bytes(writer.library(folder.name))
    for image in writer.images:
        folder.mkdir(exist_ok=True)
        (folder / f"{image.key}.png").write_bytes(image.png())
    return figures


def _beside(job: Export, name: str) -> Path:
    if name.casefold() == job.path.name.casefold():
        raise TilewrightError(f"{job.target} needs a file called {name} beside it. Give it another suffix.")
    return job.path.with_name(name)


def _write_godot(job: Export) -> dict[str, int]:
    from tilewright.engine.blocks.export.godot import write_project

    return write_project(job.world, _request(job, True), job.path, job.target, job)


def _write_flat(job: Export) -> None:
    from tilewright.engine.blocks.export.flat import flattened

    job.path.write_bytes(flattened(job.world, _request(job, False), job.target.parent))
    if job.world.tileset.modified:
        job.warn(f"It uses {job.world.tileset.path}, which has changes that are not saved. Save the map.")


_GLTF_OPTIONS = _LIGHT, _ANIMATIONS, _METRES, _OBJECT
GLB = Format("glb", "glTF scene", (".glb",), write=_write_glb, write_options=_GLTF_OPTIONS)
GLTF = Format("gltf", "glTF scene as JSON", (".gltf",), write=_write_gltf, write_options=_GLTF_OPTIONS)
OBJ = Format("obj", "OBJ scene", (".obj",), write=_write_obj, write_options=(_LIGHT, _METRES, _OBJECT))
GODOT_GLB = Format(
    "godot-glb",
    "glTF scene with Godot collision",
    (".godot.glb",),
    write=lambda job: _write_glb(job, collision=True),
    write_options=(replace(_LIGHT, default="none"), *_GLTF_OPTIONS[1:]),
)
GODOT = Format("godot", "Godot 4 project", kinds=("blocks",), write=_write_godot, write_options=(_METRES,), folder=True)
FLAT_MAP = Format("flat-map", "Block map without links", (MAP_SUFFIX,), kinds=("blocks",), write=_write_flat)
