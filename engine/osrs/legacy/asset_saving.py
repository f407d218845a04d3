"""Saving object definitions and models into a 317 store."""

from collections.abc import Mapping

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import GroupWrite
from tilewright.engine.osrs.cache.store import TABLES_INDEX, Step
from tilewright.engine.osrs.legacy.files import CONFIG, MODEL_FILES, LegacyFiles
from tilewright.engine.osrs.legacy.jag import JagArchive
from tilewright.engine.osrs.legacy.saving import VERSION_LIST, VersionedFile, listed_columns

_MOST = 0xFFFF  # definitions, and bytes in each
_DEFAULTS = b"\0"


def config_with(files: LegacyFiles, stored: Mapping[int, bytes], write: GroupWrite) -> Step:
    """Ids have no gaps here, so one that is left out before the last becomes a definition of all defaults."""
    objects = {id_: data for id_, data in {**stored, **write.files}.items() if id_ not in write.without}
    listed = [objects.get(id_, _DEFAULTS) for id_ in range(max(objects, default=-1) + 1)]
    if max([len(listed), *map(len, listed)]) > _MOST:
        raise TilewrightError(
            f"A 317 store holds {_MOST:,} objects of {_MOST:,} bytes each at most. Undo the last ones."
        )
    count = len(listed).to_bytes(2)
    entries = {"loc.dat": count + b"".join(listed), "loc.idx": count + b"".join(len(d).to_bytes(2) for d in listed)}
    return {(TABLES_INDEX, CONFIG): files.archive(CONFIG).packed_with(entries)}


def with_models(archive: JagArchive, models: Mapping[int, bytes | None]) -> tuple[bytes, Step]:
    """The version list with these models, or without those that are None, and their files."""
    versions = archive.get("model_version")
    files = {
        id_: VersionedFile.replacing(id_, versions, data) if data else VersionedFile(b"", 0)
        for id_, data in models.items()
    }
    step = {(MODEL_FILES, id_): file.stored if file.version else None for id_, file in files.items()}
    return archive.packed_with(listed_columns(archive, "model", files)), step


def joined_steps(steps: list[Step], version_list: bytes | None, models: Step, config: Step) -> list[Step]:
    """Adds to the steps that save maps. New models come before all that lists them, and old ones go after."""
    tables = {**({(TABLES_INDEX, VERSION_LIST): version_list} if version_list else {}), **config}
    first = next((at for at, step in enumerate(steps) if (TABLES_INDEX, VERSION_LIST) in step), len(steps))
    switch = {**tables, **(steps[first] if steps[first:] else {})}
    added, removed = ({key: data for key, data in models.items() if bool(data) == kept} for kept in (True, False))
    return [step for step in (added, *steps[:first], switch, *steps[first + 1 :], removed) if step]
