"""A server on this machine that gives the replies of the OpenRS2 archive and of Runestats, and bad ones.

    def test_something(archive, cache):                 # both are fixtures
        archive.offer(7, cache, revision=220)           # as OpenRS2, at archive.url
        archive.offer_tar("2020-01-01-rev187", cache)   # as Runestats, at archive.folder_url
        archive.routes["/caches/runescape/7/disk.zip"] = status(500)

A route is bytes, or a function of the request's handler. The fixture makes these two the only servers.
"""

import io
import json
import tarfile
import threading
import time
import zipfile
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from support.tiny_cache import TinyCache

KEY = (1, -2, 3, 4)
LOCKABLE, PLAIN = 12850, 12851


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


def store_files(cache):
    return {f"cache/{path.name}": path.read_bytes() for path in cache.glob("main_file_cache.*")}


def flat_files(cache):
    """Follows each chain of sectors, for group ids below 65536."""
    data, files = (cache / "main_file_cache.dat2").read_bytes(), {}
    for path in cache.glob("main_file_cache.idx*"):
        entries = path.read_bytes()
        for at in range(0, len(entries), 6):
            length, sector, stored = int.from_bytes(entries[at : at + 3]), int.from_bytes(entries[at + 3 : at + 6]), b""
            while sector:
                block = data[520 * sector :][:520]
                stored, sector = stored + block[8:], int.from_bytes(block[4:7])
            if stored:
                files[f"cache/{path.suffix[4:]}/{at // 6}.dat"] = stored[:length]
    return files


def status(code, **headers):
    def reply(handler):
        handler.begin(code, **{"Content-Length": 0}, **headers)

    return reply


def streamed(body, end=True):
    """In chunks and of no stated length, as OpenRS2 sends its archives."""

    def reply(handler):
        handler.begin(200, **{"Transfer-Encoding": "chunked"})
        handler.wfile.write(b"%x\r\n%b\r\n" % (len(body), body) + b"0\r\n\r\n" * end)

    return reply


def claiming(length, body):
    def reply(handler):
        handler.begin(200, **{"Content-Length": length})
        handler.wfile.write(body)

    return reply


def silent(handler):
    handler.server.released.wait()


def held(body):
    """Sends half, and the rest once the server's `released` is set."""

    def reply(handler):
        claiming(len(body), body[: len(body) // 2])(handler)
        handler.server.released.wait()
        handler.wfile.write(body[len(body) // 2 :])

    return reply


def breaking(body, every, tags):
    """Sends so many bytes of each reply, and serves ranges as RFC 9110 says. `tags` gives each reply its ETag."""

    def reply(handler):
        headers, start = {"Accept-Ranges": "bytes", "ETag": f'"{next(tags)}"'}, 0
        if handler.headers["If-Range"] == headers["ETag"]:
            start = int(handler.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        handler.begin(206 if start else 200, **{"Content-Length": len(body) - start}, **headers)
        handler.wfile.write(body[start : start + every])

    return reply


def endless(handler):
    handler.begin(200)
    while not handler.server.released.wait(0.005):
        handler.wfile.write(bytes(1 << 16))


def wait_for(condition, between=lambda: None):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        between()
        time.sleep(0.02)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.asked.append(path := unquote(self.path))
        route = self.server.routes.get(path, status(404))
        with suppress(ConnectionError):
            (claiming(len(route), route) if isinstance(route, bytes) else route)(self)
        self.close_connection = True

    def begin(self, code, **headers):
        self.send_response(code)
        for name, value in {"Connection": "close", **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


class ArchiveServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url, self.folder_url = f"http://{self.host}", f"http://{self.host}/osrs"
        self.routes, self.asked, self.entries, self.links = {"/caches.json": b"[]"}, [], [], ["../", "xtea/"]
        self.released = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def offer(self, id, cache=None, revision=220, date="2024-02-14", **fields):
        """Lists a whole cache with all its keys, unless `fields` say otherwise. Gives the start of its routes."""
        counts = {"valid_indexes": 4, "indexes": 4, "valid_groups": 9, "groups": 9, "valid_keys": 100, "keys": 100}
        entry = {"id": id, "scope": "runescape", "game": "oldschool", "environment": "live", "language": "en"}
        entry |= {"builds": [{"major": revision, "minor": None}], "timestamp": f"{date}T11:45:05.123456Z"}
        entry |= {"sources": ["Jagex"], **counts, "size": 150_000_000, "blocks": 9, "disk_store_valid": True}
        self.entries.append(entry | fields)
        self.routes["/caches.json"] = json.dumps(self.entries).encode()
        base = f"/caches/runescape/{id}"
        if cache:
            self.routes[f"{base}/keys.json"] = (cache / "xteas.json").read_bytes()
            if self.entries[-1]["disk_store_valid"]:
                self.routes[f"{base}/disk.zip"] = streamed(zipped(store_files(cache)))
            else:
                self.routes[f"{base}/flat-file.tar.gz"] = streamed(tarred(flat_files(cache)))
        return base

    def offer_tar(self, name, cache=None):
        self.links.append(f"{name}.tar.gz")
        rows = "".join(f'<a href="{link}">{link[:20]}..&gt;</a> 01-Jan-2020 00:00 46M\r\n' for link in self.links)
        self.routes["/osrs/"] = f"<html><body><h1>Index of /osrs/</h1><pre>{rows}</pre></body></html>".encode()
        if cache:
            keys = {"xteas.json": (cache / "xteas.json").read_bytes()}
            self.routes[f"/osrs/{name}.tar.gz"] = tarred(store_files(cache) | keys)
        return f"/osrs/{name}.tar.gz"

    def close(self):
        self.released.set()
        self.shutdown()
        self.server_close()


@pytest.fixture
def archive(monkeypatch):
    server = ArchiveServer()
    monkeypatch.setenv("TILEWRIGHT_ARCHIVE", f"{server.url} {server.folder_url}")
    yield server
    server.close()


@pytest.fixture
def cache(tmp_path_factory):
    """Two regions with an oak each, of which one needs its key. It lies outside `tmp_path`."""
    tiny = TinyCache()
    tiny.region(LOCKABLE, 80, key=KEY)
    tiny.region(PLAIN, 80)
    oak = tiny.box_object(name="Oak")
    tiny.place(oak, 3210, 3210)
    tiny.place(oak, 3210, 3270)
    return tiny.write(tmp_path_factory.mktemp("served") / "cache")
