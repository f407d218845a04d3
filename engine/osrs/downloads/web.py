"""HTTP, with a bound on waiting and on size, and with errors in plain words."""

from collections.abc import Callable
from io import BytesIO
from typing import IO
from urllib.parse import urlsplit

from tilewright.engine.errors import TilewrightError

PATIENCE = 20.0  # seconds of silence
MOST_REDIRECTS = 5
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

    host, name = host_of(url), url.rpartition("/")[2] or "its list"
    too_large = TilewrightError(f"{url} is over the limit of {limit >> 20:,} MiB, so it was refused.")
    try:
        with requests.Session() as session:
            session.max_redirects = MOST_REDIRECTS
            session.headers["User-Agent"] = "Tilewright"
            with session.get(url, stream=True, timeout=PATIENCE) as reply:
                if reply.status_code != 200:
                    kind = AbsentError if reply.status_code in _ABSENT else StatusError
                    raise kind(f"{host} answered with error {reply.status_code} for {name}. Try again later.")
                total, done = reply.raw.length_remaining, 0
                if total and total > limit:
                    raise too_large
                for block in reply.iter_content(_BLOCK_BYTES):
                    if (done := done + len(block)) > limit:
                        raise too_large
                    file.write(block)
                    progress(done, total)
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
