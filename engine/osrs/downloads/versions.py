"""A cache that can be downloaded, and the choice among them."""

from collections.abc import Iterable
from dataclasses import dataclass

from tilewright.engine.osrs.downloads.progress import megabytes

FIRST_WITHOUT_KEYS = 237
NEWEST_READABLE = 240
WELL_UNLOCKED = 0.95  # nearly every cache lacks the keys of a few regions that no player can reach


@dataclass(frozen=True)
class Version:
    """None stands for what the server does not say."""

    id: str
    source: str
    url: str
    revision: int | None
    date: str | None
    keys_url: str | None = None  # None if the keys are in the archive
    environment: str = "live"
    size: int | None = None
    complete: bool | None = None
    keyed_share: float | None = None

    @property
    def title(self) -> str:
        name = f"Revision {self.revision}" if self.revision else f"Cache {self.id}"
        return name if self.environment == "live" else f"{name} ({self.environment})"

    @property
    def unlocked(self) -> float | None:
        """The share of regions whose objects can be read."""
        return 1.0 if (self.revision or 0) >= FIRST_WITHOUT_KEYS else self.keyed_share

    @property
    def state(self) -> str:
        if self.complete is False:
            return "Incomplete"
        if (self.revision or 0) > NEWEST_READABLE:
            return "Newer than Tilewright"
        if self.unlocked is None:
            return "Not known" if self.keys_url else "Keys included"
        if self.unlocked in (0, 1):
            return "Unlocked" if self.unlocked else "Locked"
        return f"{int(self.unlocked * 100)}% unlocked"

    @property
    def is_sound(self) -> bool:
        """Whether nothing that is known speaks against it."""
        keyed = self.unlocked is None or self.unlocked >= WELL_UNLOCKED
        return keyed and self.complete is not False and (self.revision or 0) <= NEWEST_READABLE

    @property
    def advice(self) -> str:
        """What to expect of it, for someone who has not heard of keys."""
        if self.complete is False:
            return "The archive has only a part of this version, so some of the world may be missing."
        if (self.revision or 0) > NEWEST_READABLE:
            return f"Tilewright knows revisions up to {NEWEST_READABLE}. Some of this one may not show."
        if self.unlocked is None:
            return "It comes with whatever keys the archive has. They unlock each region's buildings and trees."
        if self.unlocked == 1:
            return "The whole world, with every region unlocked."
        if self.unlocked >= WELL_UNLOCKED:
            return (
                f"The whole world, with {int(self.unlocked * 100)}% of its regions unlocked. The rest are bare ground."
            )
        return "Many of its regions are locked: they will show their ground, but no buildings or trees."

    @property
    def cells(self) -> tuple[str, ...]:
        """Its line in a list, under `COLUMNS`."""
        return self.title, self.date or "", self.state, megabytes(self.size) if self.size else "", self.source, self.id

    def matches(self, search: str) -> bool:
        """Each word must begin one of its words, so that 22 finds revision 227 and not the year 2022."""
        words = " ".join(self.cells).lower().replace("(", "").split()
        words.append(f"rev{self.revision}")
        return all(any(word.startswith(part) for word in words) for part in search.lower().split())


COLUMNS = ("Version", "Date", "Maps", "Size", "Source", "ID")


def newest_first(versions: Iterable[Version]) -> list[Version]:
    return sorted(versions, key=lambda version: (version.revision or 0, version.date or ""), reverse=True)


def recommended(versions: Iterable[Version]) -> Version | None:
    """The newest of the live game that is known to be whole and unlocked, or else the newest that brings its keys."""
    usable = [
        version
        for version in newest_first(versions)
        if version.environment == "live" and version.revision and version.revision <= NEWEST_READABLE
    ]
    sure = (version for version in usable if version.complete and (version.unlocked or 0) >= WELL_UNLOCKED)
    return next(sure, None) or next((version for version in usable if version.keys_url is None), None)
