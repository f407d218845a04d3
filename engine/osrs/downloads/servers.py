"""What a server offers. It is either like the OpenRS2 archive or, like Runestats, a folder of .tar.gz files."""

import os
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from html.parser import HTMLParser
from typing import Annotated
from urllib.parse import quote, unquote

import msgspec

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.downloads.versions import Version, newest_first, recommended
from tilewright.engine.osrs.downloads.web import AbsentError, StatusError, fetch, host_of

VARIABLE = "TILEWRIGHT_ARCHIVE"
PUBLIC_SERVERS = {"https://archive.openrs2.org": "OpenRS2", "https://archive.runestats.com/osrs": "Runestats"}
RECOMMENDED = "recommended"
MAX_LIST_BYTES = 32 << 20
_SUFFIX = ".tar.gz"
_PLAIN_NAME = re.compile(r"\w[\w.+ -]{0,79}(?<![. ])", re.ASCII)

_Count = Annotated[int, msgspec.Meta(ge=0, lt=1 << 62)]
_Word = Annotated[str, msgspec.Meta(pattern=r"\A[A-Za-z0-9_-]{1,32}\Z")]


class _Build(msgspec.Struct):
    major: _Count


class _Entry(msgspec.Struct):
    id: _Count
    game: str
    scope: _Word = "runescape"
    environment: _Word = "live"
    builds: list[_Build] = []
    timestamp: datetime | None = None
    valid_indexes: _Count | None = None
    indexes: _Count | None = None
    valid_groups: _Count | None = None
    groups: _Count | None = None
    valid_keys: _Count | None = None
    keys: _Count | None = None
    size: _Count | None = None
    disk_store_valid: bool | None = None


def chosen_servers(named: Sequence[str] = ()) -> list[str]:
    """Those named, or else those in the environment, or else the public ones. Naming any rules out the rest."""
    servers = named or os.environ.get(VARIABLE, "").split() or PUBLIC_SERVERS
    return list(dict.fromkeys(server.strip().removesuffix("/caches.json").rstrip("/") for server in servers))


def list_server(server: str) -> list[Version]:
    source = PUBLIC_SERVERS.get(server) or host_of(server)
    problem = TilewrightError(
        f"{server} sent no list of caches: expected caches.json, or a page of links to {_SUFFIX} files. "
        "Check the address, and whether this network wants you to sign in."
    )
    for read in (_read_index, _read_folder):
        try:
            if (versions := read(server, source)) is not None:
                return newest_first(versions)
        except StatusError as error:  # some servers answer 403 for a file that they lack, so the other kind is tried
            problem = problem if isinstance(error, AbsentError) else error
    raise problem


def find_version(id: str, servers: Sequence[str]) -> Version:
    """Asks no more servers than it has to."""
    problems = []
    for server in servers:
        try:
            versions = list_server(server)
        except TilewrightError as error:
            problems.append(error)
            continue
        named = (version for version in versions if version.id == id.removesuffix(_SUFFIX))
        if found := recommended(versions) if id == RECOMMENDED else next(named, None):
            return found
    if problems:
        raise problems[0]
    raise TilewrightError(f"No Old School cache has the ID {id!r}. `tilewright caches list` shows the IDs.")


def _read_index(server: str, source: str) -> Iterable[Version] | None:
    try:
        entries = msgspec.json.decode(fetch(f"{server}/caches.json", MAX_LIST_BYTES), type=list[msgspec.Raw])
    except (msgspec.DecodeError, RecursionError):
        return None
    return _listed(entries, server, source)


def _read_folder(server: str, source: str) -> Iterable[Version] | None:
    page = _Links()
    page.feed(fetch(f"{server}/", MAX_LIST_BYTES).decode(errors="replace"))
    return [_in_folder(name, server, source) for name in page.names] or None


def _listed(entries: Iterable[msgspec.Raw], server: str, source: str) -> Iterable[Version]:
    for raw in entries:
        try:
            entry = msgspec.json.decode(raw, type=_Entry)
        except (msgspec.DecodeError, UnicodeDecodeError):
            continue  # one odd entry does not cost the list
        if entry.game != "oldschool":
            continue
        base = f"{server}/caches/{entry.scope}/{entry.id}"
        whole = entry.valid_indexes == entry.indexes != 0 and entry.valid_groups == entry.groups
        yield Version(
            id=str(entry.id),
            source=source,
            url=f"{base}/{'flat-file.tar.gz' if entry.disk_store_valid is False else 'disk.zip'}",
            revision=max((build.major for build in entry.builds), default=None),
            date=entry.timestamp.date().isoformat() if entry.timestamp else None,
            keys_url=f"{base}/keys.json",
            environment=entry.environment,
            size=entry.size,
            complete=None if entry.indexes is None else whole,
            keyed_share=_keyed_share(entry),
        )


def _keyed_share(entry: _Entry) -> float | None:
    if entry.keys is None:
        return None
    return min((entry.valid_keys or 0) / entry.keys, 1.0) if entry.keys else 1.0


def _in_folder(name: str, server: str, source: str) -> Version:
    revision, date = re.search(r"rev(\d{1,4})", name), re.search(r"\d{4}-\d\d-\d\d", name)
    url = f"{server}/{quote(name)}{_SUFFIX}"
    return Version(name, source, url, int(revision[1]) if revision else None, date[0] if date else None)


class _Links(HTMLParser):
    """The archives that a page links to. Only their names are taken, so a link cannot lead to another place."""

    def __init__(self) -> None:
        super().__init__()
        self.names: dict[str, None] = {}

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        file = unquote(dict(attrs).get("href") or "").rpartition("/")[2]
        if tag == "a" and file.endswith(_SUFFIX) and _PLAIN_NAME.fullmatch(name := file.removesuffix(_SUFFIX)):
            self.names[name] = None
