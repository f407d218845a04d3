"""Which files a project's folder holds."""

from pathlib import Path

from tilewright.engine.ecs.attachments import COMPONENTS
from tilewright.engine.errors import TilewrightError
from tilewright.engine.folder_save import read_folder
from tilewright.engine.osrs.layouts import names_in, number_in
from tilewright.engine.osrs.merging.file_tables import HIGHEST_IDS
from tilewright.engine.osrs.project import MANIFEST
from tilewright.engine.world.markers.collection import MARKERS
from tilewright.engine.world.merging.conflicts import CONFLICTS

REGIONS, SUFFIX = "regions", ".jsonl"
TABLES = (*HIGHEST_IDS, MARKERS, COMPONENTS, CONFLICTS)


def read_files(folder: Path) -> dict[str, bytes]:
    def names() -> list[str]:
        regions = [f"{REGIONS}/{name}" for name in names_in(folder / REGIONS) if number_in(name, SUFFIX) is not None]
        return [MANIFEST, *(table + SUFFIX for table in TABLES), *regions]

    if MANIFEST not in (files := read_folder(folder, names)):
        raise TilewrightError(f"{folder / MANIFEST} is missing. Put it back.")
    return files


def name_of(region_or_table: int | str) -> str:
    return f"{REGIONS}/{region_or_table}{SUFFIX}" if isinstance(region_or_table, int) else region_or_table + SUFFIX
