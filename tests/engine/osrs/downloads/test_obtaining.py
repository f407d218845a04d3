import json
import random
from functools import partial
from itertools import count, repeat

import pytest

from support.archive_server import (
    breaking,
    claiming,
    endless,
    flat_files,
    held,
    status,
    store_files,
    streamed,
    tarred,
    wait_for,
    zipped,
)
from support.windows_files import windows_files  # noqa: F401
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.osrs.cache import archives
from tilewright.engine.osrs.downloads import web
from tilewright.engine.osrs.downloads.obtaining import download
from tilewright.engine.osrs.downloads.servers import chosen_servers, find_version
from tilewright.engine.osrs.downloads.staging import staging, sweep
from tilewright.engine.osrs.downloads.task import Task

DATA = "cache/main_file_cache.dat2"
ZIP, KEYS = "/caches/runescape/7/disk.zip", "/caches/runescape/7/keys.json"


@pytest.fixture
def get(tmp_path):
    return lambda id="7", report=lambda _: None: download(find_version(id, chosen_servers()), tmp_path / "got", report)


def oaks(folder):
    with open_world(folder) as world:
        return sorted(obj.y for obj in world.objects(name="Oak"))


@pytest.mark.parametrize("id", ["7", "8", "2020-01-01-rev187"], ids=["disk store", "flat files", "Runestats"])
def test_each_kind_of_download_opens_unlocked(archive, cache, get, tmp_path, id):
    archive.offer(7, cache)
    archive.offer(8, cache, disk_store_valid=False)
    archive.offer_tar("2020-01-01-rev187", cache)
    assert get(id) == []
    assert [path.name for path in tmp_path.iterdir()] == ["got"]
    assert oaks(tmp_path / "got") == [3210, 3270]


def test_the_files_arrive_unchanged_through_a_redirect_with_progress(archive, cache, get, tmp_path):
    archive.offer(7, cache)
    archive.routes |= {ZIP: status(307, Location="/mirror"), "/mirror": zipped(store_files(cache))}
    (tmp_path / "got").mkdir()
    reports = []
    get(report=reports.append)
    assert {path.name: path.read_bytes() for path in (tmp_path / "got").iterdir()} == {
        path.name: path.read_bytes() for path in cache.iterdir()
    }
    last = {report.step: report.fraction for report in reports}
    assert list(last) == ["Fetching the keys", "Downloading", "Unpacking", "Verifying"]
    assert last["Downloading"] == 1


@pytest.mark.parametrize("keys", [status(404), b"[]", json.dumps([{"mapsquare": 12850, "key": [9] * 4}]).encode()])
def test_without_keys_it_says_what_is_locked(archive, cache, get, tmp_path, keys):
    archive.offer(7, cache)
    archive.routes[KEYS] = keys
    (warning,) = get()
    assert "1 of 2 regions" in warning
    assert oaks(tmp_path / "got") == [3270]


def test_what_the_archive_never_had_is_a_warning(archive, cache, get):
    archive.offer(7, cache)
    archive.routes[ZIP] = zipped(store_files(cache) | {"cache/main_file_cache.idx7": b""})
    (warning,) = get()
    assert "lacks 1 of" in warning


def flipped(cache):
    """A model with one byte changed, in an archive that is itself sound."""
    files = store_files(cache)
    data = bytearray(files[DATA])
    data[520 * int.from_bytes(files["cache/main_file_cache.idx7"][3:6]) + 30] ^= 1
    return zipped(files | {DATA: bytes(data)})


BAD_ARCHIVES = {
    "error": (lambda _: status(500), "error 500"),
    "absent": (lambda _: status(404), "error 404"),
    "short of its length": (lambda c: claiming(1 << 20, zipped(store_files(c))), "cut short"),
    "no last chunk": (lambda c: streamed(zipped(store_files(c)), end=False), "cut short"),
    "half a zip": (lambda c: zipped(store_files(c))[:500], "cut short"),
    "half a tar": (lambda c: tarred(store_files(c))[:500], "cut short"),
    "half a store": (lambda c: zipped(store_files(c) | {DATA: store_files(c)[DATA][:1100]}), "cut short"),
    "a page": (lambda _: b"<html>Busy</html>", "not a zip"),
    "nothing": (lambda _: b"", "not a zip"),
    "no cache": (lambda _: zipped({"readme.txt": b"Hello"}), "holds no cache"),
    "no maps": (lambda c: zipped(store_files(c) | {"cache/main_file_cache.idx5": b""}), "holds no maps"),
    "too large": (lambda _: claiming((4 << 30) + 1, b"PK"), "over the limit"),
    "zip leaves": (lambda c: zipped(store_files(c) | {"../../outside": b"x"}), "outside its folder"),
    "tar leaves": (lambda c: tarred(store_files(c) | {"../../outside": b"x"}), "outside its folder"),
    "checksum": (flipped, "group 0 of index 7: its checksum"),
    "flat file cut": (lambda c: tarred(flat_files(c) | {"cache/7/0.dat": b"\0\0\0\0\x09"}), "group 0 of index 7"),
}


@pytest.mark.parametrize(("reply", "words"), BAD_ARCHIVES.values(), ids=BAD_ARCHIVES)
@pytest.mark.usefixtures("windows_files")
def test_a_bad_download_is_refused_and_cleaned_up(archive, cache, get, tmp_path, reply, words):
    archive.offer(7, cache)
    archive.routes[ZIP] = reply(cache)
    with pytest.raises(TilewrightError, match=words) as refusal:
        get()
    assert archive.host in str(refusal.value)
    assert str(tmp_path) not in str(refusal.value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("reply", [status(500), b"<html>", b"[1]"])
def test_bad_keys_are_refused_before_the_long_download(archive, cache, get, tmp_path, reply):
    archive.offer(7, cache)
    archive.routes[KEYS] = reply
    with pytest.raises(TilewrightError, match=r"keys\.json"):
        get()
    assert ZIP not in archive.asked
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("size", "reply"), [(2 << 20, b""), (None, endless), (None, zipped({DATA: bytes(2 << 20)}))], ids=range(3)
)
def test_the_limit_holds_as_listed_as_sent_and_as_unpacked(archive, cache, get, tmp_path, monkeypatch, size, reply):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1 << 20)
    archive.offer(7, cache, size=size)
    archive.routes[ZIP] = reply
    with pytest.raises(TilewrightError, match="the limit"):
        get()
    assert not list(tmp_path.iterdir())


def test_a_stall_halfway_is_given_up(archive, cache, get, tmp_path, monkeypatch):
    archive.offer(7, cache)
    archive.routes[ZIP] = held(zipped(store_files(cache)))
    with pytest.raises(TilewrightError, match="stalled"):
        get(report=lambda progress: progress.step == "Downloading" and monkeypatch.setattr(web, "PATIENCE", 0.2))
    assert not list(tmp_path.iterdir())


def test_a_download_that_breaks_off_goes_on_unless_the_file_has_changed(archive):
    body, url = random.Random(1).randbytes(500_000), f"{archive.url}/file"
    archive.routes["/file"] = breaking(body, 200_000, repeat("same"))
    assert web.fetch(url, len(body)) == body
    assert len(archive.asked) == 3
    for reply in (breaking(body, 200_000, count()), breaking(body, 0, repeat("same"))):
        archive.routes["/file"] = reply
        with pytest.raises(TilewrightError, match="cut short"):
            web.fetch(url, len(body))


def test_a_folder_in_use_is_left_alone(archive, cache, get, tmp_path):
    archive.offer(7, cache)
    (tmp_path / "got").mkdir()
    (tmp_path / "got" / "mine").write_text("mine")
    with pytest.raises(TilewrightError, match="in use"):
        get()
    assert archive.asked == ["/caches.json"]
    assert [path.name for path in tmp_path.rglob("*")] == ["got", "mine"]


def test_sweeping_spares_work_in_progress(tmp_path):
    with staging(tmp_path / "got") as work:
        sweep(tmp_path)
        assert work.is_dir()


def test_a_killed_task_leaves_no_cache_and_the_next_download_tidies_up(archive, cache, get, tmp_path):
    archive.offer(7, cache)
    archive.routes[ZIP] = held(zipped(store_files(cache)))
    task = Task(partial(download, find_version("7", chosen_servers()), tmp_path / "got"))
    wait_for(lambda: ZIP in archive.asked)
    task.close()
    (leftover,) = tmp_path.iterdir()
    assert leftover.name.startswith(".")
    assert (task.result, task.problem) == (None, None)
    archive.released.set()
    get()
    assert [path.name for path in tmp_path.iterdir()] == ["got"]
