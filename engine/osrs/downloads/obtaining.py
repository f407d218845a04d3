"""Downloads or copies a cache. Its folder appears whole, or not at all. Both give warnings for the user."""

from contextlib import closing
from pathlib import Path

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, archives, find_key_file, read_key_file
from tilewright.engine.osrs.cache.cache import USUAL_KEY_FILE
from tilewright.engine.osrs.cache.keys import MAX_KEY_FILE_BYTES
from tilewright.engine.osrs.downloads.progress import Progress, Report, megabytes
from tilewright.engine.osrs.downloads.staging import publish, staging
from tilewright.engine.osrs.downloads.verifying import verify
from tilewright.engine.osrs.downloads.versions import Version
from tilewright.engine.osrs.downloads.web import AbsentError, fetch, fetch_into
from tilewright.engine.osrs.layouts import caches_under


def download(version: Version, folder: Path, report: Report) -> list[str]:
    if (version.size or 0) > archives.MAX_UNPACKED_BYTES:
        raise TilewrightError(f"{version.url} is over the limit of {archives.MAX_UNPACKED_BYTES >> 30} GiB.")
    with staging(folder) as work:
        fetched, archive = work / "keys.json", work / "archive"
        _fetch_keys(version, fetched, report)  # first, since they are small and the rest is of little use without them
        _fetch_archive(version, archive, report)
        try:
            draft = _unpack(archive, work / "unpacked", report)
            keys = read_key_file(fetched if fetched.exists() else find_key_file(draft))
            warnings = verify(draft, keys.keys, report)
        except TilewrightError as error:
            # The user never sees the hidden folder, so the message names the download in its place.
            message = str(error).replace(str(archive), version.url).replace(str(work / "unpacked"), version.url)
            raise TilewrightError(message) from error
        if keys.data is not None:
            (draft / USUAL_KEY_FILE).write_bytes(keys.data)
        publish(draft, folder)
    return warnings


def copy_cache(source: Path, keys: Path | None, folder: Path, report: Report) -> list[str]:
    report(Progress("Copying"))
    with staging(folder) as work, closing(Cache(source)) as cache:
        cache.copy_to(work / "cache", read_key_file(keys or find_key_file(source)).data).close()
        publish(work / "cache", folder)
    return []


def _fetch_keys(version: Version, path: Path, report: Report) -> None:
    if not version.keys_url:
        return
    report(Progress("Fetching the keys"))
    try:
        path.write_bytes(fetch(version.keys_url, MAX_KEY_FILE_BYTES))
        read_key_file(path)
    except AbsentError:
        pass  # verifying will say what stays locked
    except TilewrightError as error:
        raise TilewrightError(str(error).replace(str(path), version.keys_url)) from error


def _fetch_archive(version: Version, path: Path, report: Report) -> None:
    def arrived(done: int, total: int | None) -> None:
        # OpenRS2 builds an archive as it sends it, so only its list hints at the size.
        about, total = "" if total else "about ", total or version.size
        if total and done <= total:
            report(Progress("Downloading", done / total, f"{megabytes(done)} of {about}{megabytes(total)}"))
        else:
            report(Progress("Downloading", None, megabytes(done)))

    report(Progress("Downloading"))
    with path.open("wb") as file:
        fetch_into(file, version.url, archives.MAX_UNPACKED_BYTES, arrived)


def _unpack(archive: Path, folder: Path, report: Report) -> Path:
    """Gives the folder that holds the store."""
    archives.unpack_archive(archive, folder, lambda done, total: report(Progress("Unpacking", done / total)))
    archive.unlink()
    if not (found := caches_under(folder)):
        raise TilewrightError(f"{archive} holds no cache. Choose another version.")
    return found[0]
