"""A shipment: checked, written beside its folder, read back, and only then moved in."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.format import Format
from tilewright.engine.exchange.jobs import Export, Watcher
from tilewright.engine.exchange.running import Outcome, run_export
from tilewright.engine.osrs.changed import Changed, changed_by, saved_changes
from tilewright.engine.osrs.grid import region_key
from tilewright.engine.osrs.layouts import Layout
from tilewright.engine.osrs.regions.map_groups import FILE_IDS, MapGroups, file_name
from tilewright.engine.osrs.shipping import OPTIONS, content, extras, keys, manifest
from tilewright.engine.osrs.shipping.shipment import ASSETS, Shipment, asset_file
from tilewright.engine.world.box import Index
from tilewright.engine.world.checks.problem import Check, Problem
from tilewright.engine.world.checks.running import run_checks

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld


def changed_in(world: "OsrsWorld") -> Changed:
    """Saved or not."""
    return saved_changes(world.path) | changed_by(world, world._records.edited_files())


def problems_to_ship(world: "OsrsWorld", checks: Iterable[Check], watcher: Watcher) -> list[Problem]:
    """Those that edits caused. Where edits are saved into the cache itself, all in the regions that they changed."""
    saved = {region_key(region) for region in saved_changes(world.path).regions}
    found: list[Problem] = []
    for edits_only in (True, False) if saved else (True,):

        def chosen(keys: Sequence[Index], edits_only: bool = edits_only) -> Iterator[Index]:
            keys = [key for key in keys if (key in saved) != edits_only]
            for done, key in enumerate(keys):
                watcher.progress(done / len(keys), "Checking")
                yield key

        found += run_checks(world, checks, edits_only=edits_only, progress=chosen)
    return sorted(dict.fromkeys(found), key=lambda problem: problem.order)


def ship(world: "OsrsWorld", folder: Path, options: Mapping[str, object], watcher: Watcher | None = None) -> Outcome:
    return run_export(world, SERVER, folder, world.bounds, options, watcher)


def _write(job: Export) -> dict[str, Any]:
    world: OsrsWorld = job.world
    options, before = job.options, manifest.previous_manifest(job.target, world.path)
    if job.target.resolve() == world.files.cache.folder.resolve():
        raise TilewrightError(f"{job.target} is the cache that is being edited. Ship to another folder.")
    # What was shipped once is shipped again, or the server would keep an edit that has been undone.
    changed, maps = changed_in(world) | before.changed, MapGroups(world.files.cache)
    shipment = Shipment(job, world, changed, {}, maps)
    shipment.groups = _new_groups(shipment)
    is_encrypted = world.files.cache.layout is not Layout.LEGACY and not maps.by_id
    outputs = (
        (options["content"] in ("cache", "both"), content.write_cache),
        (options["content"] in ("loose", "both"), content.write_loose),
        (options["key_file"] != "none" and is_encrypted, keys.write_keys),
        (options["markers"], extras.write_markers),
        (options["collision"], extras.write_collision),
        (options["minimaps"], extras.write_minimaps),
    )
    for chosen, write in outputs:
        if chosen:
            write(shipment)
    if not changed and options["content"] == "loose":
        job.warn("No map, model or definition has been changed, so there are no loose files.")
    now = _manifest(shipment)
    if now.removed and options["content"] == "loose":
        job.warn(f"Loose files cannot remove anything. {manifest.NAME} lists what to take out of the server's cache.")
    job.obsolete += manifest.leftovers(job.target, before, now, shipment.folders)
    shipment.write(manifest.NAME, msgspec.json.format(msgspec.json.encode(now), indent=1) + b"\n")
    counts = {name: len(getattr(changed, name)) - len(getattr(now.removed, name)) for name in ("regions", *ASSETS)}
    return counts | {"files": len(now.files)}


def _new_groups(shipment: Shipment) -> dict[tuple[str, int], int]:
    """The ids that a save would give to the files of new regions."""
    maps, free = shipment.maps, count(int(shipment.maps.listed.max(initial=-1)) + 1)
    new = [(kind, region) for region in shipment.regions for kind in FILE_IDS if maps.group(kind, region) is None]
    return {(kind, region): region if maps.by_id else next(free) for kind, region in new}


def _manifest(shipment: Shipment) -> manifest.Manifest:
    job, world, changed, regions = shipment.job, shipment.world, shipment.changed, shipment.regions
    removed = Changed(
        tuple(sorted(set(changed.regions) - set(regions))),
        *(
            tuple(id_ for id_ in getattr(changed, kind) if not asset_file(world.definitions, kind, id_))
            for kind in ASSETS
        ),
    )
    groups = {file_name(kind, region): shipment.group(kind, region) for region in regions for kind in FILE_IDS}
    with job.aside():
        paths = sorted(path for path in job.path.rglob("*") if path.is_file())
        files = {
            path.relative_to(job.path).as_posix(): manifest.digest_of(path) for path in shipment.each(paths, "Listing")
        }
    known = {name: group for name, group in groups.items() if group is not None}
    return manifest.Manifest(
        source=manifest.source_of(world.path), changed=changed, removed=removed, groups=known, files=files
    )


SERVER = Format("server", "A server's files", kinds=("osrs",), write=_write, write_options=OPTIONS, folder=True)
