"""HTTP, with a bound on waiting and on size, and with errors in plain words."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from io import BytesIO
from itertools import count
from typing import IO, TYPE_CHECKING
from urllib.parse import urlsplit

from tilewright.engine.errors import TilewrightError

if TYPE_CHECKING:
    from requests import Response, Session

PATIENCE = 20.0  # seconds of silence
MOST_REDIRECTS = 5
MOST_RESUMPTIONS = 20
_BLOCK_BYTES = 1 << 16
_ABSENT = (404, 410)


class StatusError(TilewrightError):
    """The server answered with an error."""


class AbsentError(StatusError):
    """The server works, and has nothing at that address."""


def host_of(url: str) -> str:
    """Also checks an address that the user gave."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.netloc.rpartition("@")[2]
    except ValueError:
        pass
    raise TilewrightError(f"{url!r} is not a web address. Write it as https://archive.example.org.")


def fetch(url: str, limit: int) -> bytes:
    body = BytesIO()
    fetch_into(body, url, limit, lambda *_: None)
    return body.getvalue()


def fetch_into(file: IO[bytes], url: str, limit: int, progress: Callable[[int, int | None], object]) -> None:
    """`progress` is told the bytes so far, and the total if the server gives one."""
    import requests  # slow to import
    from urllib3.exceptions import HTTPError, ReadTimeoutError

    host, name = host_of(url), _name_of(url)
    try:
        with requests.Session() as session:
            session.max_redirects = MOST_REDIRECTS
            session.headers["User-Agent"] = "Tilewright"
            for block, total in _blocks(session, url):
                if max(total or 0, file.tell() + len(block)) > limit:
                    raise TilewrightError(f"{url} is over the limit of {limit >> 20:,} MiB, so it was refused.")
                file.write(block)
                progress(file.tell(), total)
    except (requests.RequestException, HTTPError, ValueError) as error:  # the last two come from broken redirects
        if isinstance(error, requests.Timeout) or isinstance(error.__context__, ReadTimeoutError):
            problem = f"{host} stalled: it sent nothing for {PATIENCE:g} seconds. Try again later."
        elif isinstance(error, requests.exceptions.SSLError):
            problem = f"Cannot make a secure connection to {host}. Check this computer's clock and any proxy."
        elif isinstance(error, requests.ConnectionError):
            problem = f"Cannot reach {host}. Check that you are online, then try again."
        elif isinstance(error, requests.exceptions.ChunkedEncodingError):
            problem = f"The download of {name} from {host} was cut short. Try again."
        else:
            problem = f"{host} sent a broken reply or redirect for {name}. Try again later."
        raise TilewrightError(problem) from error


def _blocks(session: "Session", url: str) -> Iterator[tuple[bytes, int | None]]:
    """Each with the total. One that breaks off goes on from there, if the server can send the rest of the same file."""
    from requests import RequestException

    with session.get(url, stream=True, timeout=PATIENCE) as reply, ExitStack() as later:
        if reply.status_code != 200:
            kind = AbsentError if reply.status_code in _ABSENT else StatusError
            raise kind(f"{host_of(url)} answered with error {reply.status_code} for {_name_of(url)}. Try again later.")
        total, edition, done = reply.raw.length_remaining, _edition_of(reply), 0
        yield b"", total
        for resumptions in count():
            start = done
            try:
                for block in reply.iter_content(_BLOCK_BYTES):
                    done += len(block)
                    yield block, total
                return
            except RequestException:
                if not edition or done == start or resumptions == MOST_RESUMPTIONS:
                    raise
                rest = {"Range": f"bytes={done}-", "If-Range": edition, "Accept-Encoding": "identity"}
                reply = later.enter_context(session.get(url, headers=rest, stream=True, timeout=PATIENCE))
                if reply.status_code != 206 or not reply.headers.get("Content-Range", "").startswith(f"bytes {done}-"):
                    raise


def _edition_of(reply: "Response") -> str | None:
    """What tells the server which edition of a file we have part of. None if it cannot be asked for the rest."""
    if reply.headers.get("Accept-Ranges") != "bytes" or "Content-Encoding" in reply.headers:
        return None
    tag = reply.headers.get("ETag", "")
    return tag if tag.startswith('"') else reply.headers.get("Last-Modified")


def _name_of(url: str) -> str:
    return url.rpartition("/")[2] or "its list"
