"""Telling a cache's revision from its structure. No field holds it, and edited caches carry any version numbers."""

from collections.abc import Callable
from contextlib import suppress

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, Layout
from tilewright.engine.osrs.definitions import (
    CONFIGS,
    MODELS,
    OBJECT_DEFINITIONS,
    SEQUENCES,
    SKELETAL_CLIPS,
    SYMBOLS,
    TEXTURES,
)
from tilewright.engine.osrs.formats.objects import has_long_sounds
from tilewright.engine.osrs.formats.sequences import layout_of_sequences
from tilewright.engine.osrs.grid import LUMBRIDGE
from tilewright.engine.osrs.regions.files import RegionFiles
from tilewright.engine.osrs.regions.map_groups import MAPS

_SAMPLED = 64
_NO_END = 1 << 16
_NEWER_MODEL_MARKERS = (b"\xff\xfe", b"\xff\xfd")
_RENUMBERED_SEQUENCES = 2
_NEWER_TEXTURE_BYTES = 7


def revision_of(cache: Cache) -> str:
    """Such as "209 to 219"."""
    if cache.layout is Layout.LEGACY:
        return _legacy_revision(cache)
    first, lacking = (span := revisions_of(cache)).start, span.stop
    if lacking == _NO_END:
        return f"{first} or later" if first else "unknown"
    if not first:
        return f"before {lacking}"
    return f"{first} to {lacking - 1}" if lacking - 1 > first else str(first)


def revisions_of(cache: Cache) -> range:
    """From the newest change that an Old School cache shows, to the next that it is seen to lack."""
    lacking = _NO_END
    for revision, shows in _CHANGES.items():
        with suppress(TilewrightError):
            if (shown := shows(cache)) is False:
                lacking = revision
            elif shown:
                return range(revision, lacking)
    return range(lacking)


def _legacy_revision(cache: Cache) -> str:
    from tilewright.engine.osrs.legacy.configs import is_back_ported

    with suppress(TilewrightError):
        if is_back_ported(cache.files(CONFIGS, OBJECT_DEFINITIONS)):
            return "317 era, with Old School definitions"
    return "317 era"


def _has_numbered_maps(cache: Cache) -> bool | None:
    return not cache.is_named(MAPS) if len(cache.group_ids(MAPS)) else None


def _has_short_textures(cache: Cache) -> bool:
    return any(len(data) == _NEWER_TEXTURE_BYTES for data in cache.files(TEXTURES, 0).values())


def _has_index(index: int) -> Callable[[Cache], bool | None]:
    return lambda cache: len(cache.group_ids(index)) > 0 if len(cache.group_ids(CONFIGS)) else None


def _has_wide_terrain(cache: Cache) -> bool | None:
    files = RegionFiles(cache, {})
    return files.blank(LUMBRIDGE).wide if files.ids else None


def _has_newer_models(cache: Cache) -> bool | None:
    """Models are not encoded again, so only the latest tell."""
    models = []
    for id_ in cache.stored_ids(MODELS)[-_SAMPLED:].tolist():
        with suppress(TilewrightError):
            models.append(cache.read(MODELS, id_))
    return any(model.endswith(_NEWER_MODEL_MARKERS) for model in models) if models else None


# Newest first. Each gives None, or raises, where the cache lacks the part that would tell.
_CHANGES: dict[int, Callable[[Cache], bool | None]] = {
    237: _has_numbered_maps,
    233: _has_short_textures,
    230: _has_index(SYMBOLS),
    229: _has_index(SKELETAL_CLIPS),
    226: lambda cache: layout_of_sequences(cache.files(CONFIGS, SEQUENCES)) == _RENUMBERED_SEQUENCES,
    220: lambda cache: has_long_sounds(cache.files(CONFIGS, OBJECT_DEFINITIONS)),
    209: _has_wide_terrain,
    202: _has_newer_models,
}
