"""Runs the native Assimp importer in a process of its own, so that its crash or hang costs only one file."""

import atexit
import faulthandler
import pickle
import textwrap
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.child_process import BROKEN, Child, ask_child, pipes_to_parent, send, start_child, stop_child
from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.mesh import check_triangle_count

_REMEDY = "Export it again, as glTF if you can."


@dataclass
class ImportedMesh:
    positions: Array
    triangles: Array
    normals: Array | None
    uvs: Array | None
    colours: Array | None
    material: int
    matrices: Array  # (k, 4, 4): everywhere that it is drawn.


@dataclass
class ImportedScene:
    meshes: list[ImportedMesh]
    materials: list[dict[str, Any]]


class AssimpProcess:
    """Starts at the first file and serves those that follow, since starting takes far longer than a small file."""

    def __init__(self) -> None:
        self._process: Child | None = None
        self._lock = threading.Lock()
        atexit.register(self.close)

    def read(self, path: Path, most_seconds: float, most_bytes: int) -> ImportedScene:
        with self._lock:
            process = self._running()
            watchdog = _Watchdog(process, most_seconds, most_bytes)
            watchdog.start()
            try:
                reply = ask_child(process, (str(path.absolute()), most_seconds))
            except BROKEN as error:
                self.close()
                raise TilewrightError(f"The FBX importer {watchdog.verdict or 'crashed'}. {_REMEDY}") from error
            except BaseException:
                # A reply left in the pipe would be taken for the next file's.
                self.close()
                raise
            finally:
                watchdog.finish()
        if isinstance(reply, TilewrightError):
            raise reply
        return reply

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            stop_child(process)

    def _running(self) -> Child:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = start_child(__name__, quiet=True)
        return self._process


class _Watchdog(threading.Thread):
    def __init__(self, process: Child, most_seconds: float, most_bytes: int) -> None:
        super().__init__(name="tilewright-fbx-watchdog", daemon=True)
        self.verdict = ""
        self._process, self._most_seconds, self._most_bytes = process, most_seconds, most_bytes
        self._finished = threading.Event()

    def run(self) -> None:
        import psutil

        deadline = time.monotonic() + self._most_seconds
        with suppress(psutil.NoSuchProcess):
            while not self.verdict and not self._finished.wait(0.05):
                # On Windows, a virtual environment's python.exe runs the real one as its child.
                launcher = psutil.Process(self._process.pid)
                if time.monotonic() > deadline:
                    self.verdict = f"had not finished after {self._most_seconds:.0f} seconds"
                elif sum(each.memory_info().rss for each in (launcher, *launcher.children())) > self._most_bytes:
                    self.verdict = f"needed over {self._most_bytes >> 20:,} MiB of memory"
            if self.verdict:
                for each in (*launcher.children(), launcher):
                    each.kill()

    def finish(self) -> None:
        self._finished.set()
        self.join()


def serve() -> None:
    """The importer's whole life. It ends when its parent closes the pipe or dies."""
    questions, replies = pipes_to_parent()
    with suppress(EOFError, BrokenPipeError):
        while True:
            path, most_seconds = pickle.load(questions)
            # The watchdog dies with the parent. This timer needs no GIL, so it ends a hung orphan too.
            faulthandler.dump_traceback_later(most_seconds + 1, exit=True)
            reply: ImportedScene | TilewrightError
            try:
                reply = _import(path)
            except TilewrightError as error:
                reply = error
            except ImportError as error:
                reply = TilewrightError(f"The FBX importer cannot start: {error}. Run `pip install assimp-py`.")
            except Exception as error:
                reason = textwrap.shorten(str(error).rpartition(f"{path}': ")[2], 160, placeholder="...")
                reply = TilewrightError(f"The FBX importer says: {reason.rstrip('.')}. {_REMEDY}")
            faulthandler.cancel_dump_traceback_later()
            send(replies, reply)


def _import(path: str) -> ImportedScene:
    import assimp_py as assimp

    steps = (
        assimp.Process_ValidateDataStructure
        | assimp.Process_GlobalScale
        | assimp.Process_Triangulate
        | assimp.Process_SortByPType
        | assimp.Process_JoinIdenticalVertices
    )
    scene = assimp.import_file(path, steps)
    placements: dict[int, list[Array]] = {}
    queue = [(scene.root_node, np.eye(4))]
    for node, above in queue:
        matrix = above @ np.array(node.transformation)
        queue += [(child, matrix) for child in node.children]
        for number in node.mesh_indices:
            placements.setdefault(number, []).append(matrix)
    drawn = [(scene.meshes[number], matrices) for number, matrices in placements.items()]
    # Lines and points have been sorted into meshes of their own.
    drawn = [(mesh, matrices) for mesh, matrices in drawn if mesh.num_indices == 3 * mesh.num_faces > 0]
    check_triangle_count(sum(mesh.num_faces * len(matrices) for mesh, matrices in drawn))
    return ImportedScene([_copied(mesh, matrices) for mesh, matrices in drawn], scene.materials)


def _copied(mesh: Any, matrices: list[Array]) -> ImportedMesh:
    def rows(values: memoryview) -> Array:
        return np.array(values).reshape(mesh.num_vertices, -1)

    return ImportedMesh(
        positions=rows(mesh.vertices),
        triangles=np.array(mesh.indices).reshape(-1, 3),
        normals=rows(mesh.normals) if mesh.normals else None,
        uvs=rows(mesh.texcoords[0])[:, :2] if mesh.texcoords else None,
        colours=rows(mesh.colors[0]) if mesh.colors else None,
        material=mesh.material_index,
        matrices=np.array(matrices),
    )
