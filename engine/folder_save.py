"""Saves several files of a folder, all or none.

Each is first written as a draft. The save counts from the moment a list of the drafts appears; they are then renamed
into place. Whoever finds the list reads the drafts that are left, and the next save puts them in place.
"""

import os
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import msgspec

from tilewright.engine.errors import ChangedOnDiskError, TilewrightError
from tilewright.engine.files import patiently, replace_file, require_writable, sync_folder, write_synced
from tilewright.engine.paths import read_file
from tilewright.engine.stamps import stamp_of

PRIVATE = ".tilewright"  # the folder for what belongs to one machine
LOCK_WAIT_SECONDS = 3.0
READING_ATTEMPTS = 20
VERSION = 1
Files = Mapping[str, bytes | None]  # by name within the folder; None is absent


class _Step(msgspec.Struct):
    name: Annotated[str, msgspec.Meta(pattern=r"^(\w+/)?(\.gitattributes|[\w-]+\.jsonl?)\Z")]
    before: int | None  # the file's checksum
    removes: bool


class _Pending(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(le=VERSION)]
    steps: list[_Step]


def is_pending(folder: Path) -> bool:
    return os.path.isfile(_list_path(folder))  # noqa: PTH113 (never raises)


def read_folder(folder: Path, names: Callable[[], Iterable[str]]) -> dict[str, bytes]:
    """The files of one moment. It writes nothing."""

    def moment() -> object:
        return stamp_of(_list_path(folder)), [(name, stamp_of(folder / name)) for name in names()]

    for _ in range(READING_ATTEMPTS):
        before = moment()
        try:
            files = {name: _read(folder / name) for name in names()}
            files |= {name: read_file(draft) if draft else None for name, draft in _unfinished(folder)}
        except TilewrightError:
            if moment() == before:
                raise
        if moment() == before:
            return {name: data for name, data in files.items() if data is not None}
    raise TilewrightError(f"Another program keeps changing {folder}. Open it again when that has finished.")


def save_folder(folder: Path, files: Files, known: Files | None) -> None:
    """Refuses if any of these is no longer as `known`. Without that, it overwrites."""
    try:
        with _locked(folder):
            _finish(folder)
            found = {name: _read(folder / name) for name in files}
            steps = [_Step(name, _checksum(found[name]), files[name] is None) for name in files]
            steps = [step for step in steps if found[step.name] != files[step.name]]
            for step in steps:
                if known is not None and found[step.name] != known.get(step.name):
                    raise ChangedOnDiskError(
                        f"Another program changed {folder / step.name} after it was read, so nothing was saved. "
                        "Save under a new name, or overwrite it."
                    )
                (path := folder / step.name).parent.mkdir(exist_ok=True)
                require_writable(path)
                require_writable(path.parent)
            for number, step in enumerate(steps):
                write_synced(_draft(folder, number), files[step.name] or b"")
            if steps:
                replace_file(_list_path(folder), msgspec.json.encode(_Pending(VERSION, steps)))
                _finish(folder)
    except OSError as error:
        raise TilewrightError(
            f"Cannot save to {folder}: {error.strerror or error}. Nothing was lost: your edits are kept. "
            "Free some space or make the folder writable, then save again."
        ) from error


def private_folder(folder: Path) -> Path:
    (private := folder / PRIVATE).mkdir(parents=True, exist_ok=True)
    if not (private / ".gitignore").exists():
        replace_file(private / ".gitignore", b"*\n")
    return private


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    import filelock  # slow to import, and only a save needs it

    try:
        with filelock.FileLock(private_folder(folder) / "lock", timeout=LOCK_WAIT_SECONDS):
            yield
    except filelock.Timeout as error:
        raise TilewrightError(f"Another program is saving to {folder}. Save again when it has finished.") from error


def _unfinished(folder: Path) -> list[tuple[str, Path | None]]:
    """What a save that was cut off has still to put in place or remove. A file changed since then is left alone."""
    if (text := _read(path := _list_path(folder))) is None:
        return []
    try:
        steps = msgspec.json.decode(text, type=_Pending).steps
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise TilewrightError(
            f"{path}, the record of an unfinished save, cannot be read: {error}. Delete it to go on without."
        ) from error
    return [
        (step.name, None if step.removes else _draft(folder, number))
        for number, step in enumerate(steps)
        if stamp_of(_draft(folder, number)) and _checksum(_read(folder / step.name)) == step.before
    ]


def _finish(folder: Path) -> None:
    steps = _unfinished(folder)
    for name, draft in steps:
        if draft:
            patiently(draft.replace, folder / name)
        else:
            (folder / name).unlink(missing_ok=True)
    for parent in {(folder / name).parent for name, _ in steps}:
        sync_folder(parent)
    if is_pending(folder):
        _list_path(folder).unlink()
        sync_folder(folder / PRIVATE)  # or a power cut could bring it back, to name the drafts of the next save
    for draft in (folder / PRIVATE).glob("draft-*"):
        with suppress(OSError):
            draft.unlink()


def _read(path: Path) -> bytes | None:
    return read_file(path) if os.path.lexists(path) else None


def _checksum(data: bytes | None) -> int | None:
    return None if data is None else zlib.crc32(data)


def _list_path(folder: Path) -> Path:
    return folder / PRIVATE / "unfinished-save.json"


def _draft(folder: Path, number: int) -> Path:
    return folder / PRIVATE / f"draft-{number}"
