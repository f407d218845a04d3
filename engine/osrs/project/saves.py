"""The earlier saves of a project. Each is all its files of edits, by name, as MessagePack."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.folder_save import save_folder
from tilewright.engine.osrs.project import MANIFEST
from tilewright.engine.osrs.project.folder import read_files
from tilewright.engine.world.saving.copies import Copies


def _edits_in(folder: Path) -> dict[str, bytes]:
    """Without the manifest, so that going back leaves the project on its present base."""
    return {name: data for name, data in sorted(read_files(folder).items()) if name != MANIFEST}


def _read(folder: Path) -> bytes:
    return msgspec.msgpack.encode(_edits_in(folder))


def _write(folder: Path, data: bytes) -> None:
    save_folder(folder, dict.fromkeys(_edits_in(folder)) | msgspec.msgpack.decode(data, type=dict[str, bytes]), None)


COPIES = Copies(_read, _write)


@contextmanager
def keeping_a_copy(folder: Path, note: str) -> Iterator[None]:
    """Around a save. Files that cannot be read are no reason to fail it."""
    replaced = None
    with suppress(TilewrightError):
        replaced = _read(folder)
    yield
    with suppress(TilewrightError):
        COPIES.keep(folder, replaced, _read(folder), note)
