"""What can be wrong with a cache's bytes."""

from pathlib import Path

from tilewright.engine.errors import TilewrightError

RESTORE_ADVICE = "Restore the cache from a backup, or copy or download it again."


class WrongKeyError(TilewrightError):
    """A group is encrypted, and its key is missing or wrong."""


class DamagedError(TilewrightError):
    """Bytes that break their format. Holds only the reason: the caller knows which file and group they came from."""


class SupersededError(Exception):
    """A save cannot be taken back, since another program has changed what it wrote."""


def not_stored(what: str, place: Path) -> TilewrightError:
    return TilewrightError(
        f"{what} is listed but not stored in {place}. A player's cache holds only what was downloaded: "
        "use a complete one."
    )


def reason_of(error: OSError) -> str:
    reason = (error.strerror or str(error)).rstrip(".")
    return f"{reason} ({Path(error.filename).name})" if isinstance(error.filename, str | Path) else reason
