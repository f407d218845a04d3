import gzip
import io
import random
import stat
import tarfile
import zipfile

import pytest

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import archives
from tilewright.engine.osrs.cache.archives import unpack_archive

FILES = {"cache/main_file_cache.dat2": random.Random(1).randbytes(5000), "cache/é 1.idx3": b"", "xteas.json": b"[]"}


def zipped(files, link=None):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK if name == link else 0) << 16
            archive.writestr(entry, content)
    return data.getvalue()


def tarred(files, link=None):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"./{name}" if name in FILES else name)
            entry.type, entry.size = (tarfile.SYMTYPE, 0) if name == link else (tarfile.REGTYPE, len(content))
            archive.addfile(entry, io.BytesIO(content))
    return data.getvalue()


BOTH = pytest.mark.parametrize("pack", [zipped, tarred])


def refused(tmp_path, data, message, progress=None):
    (tmp_path / "download").write_bytes(data)
    with pytest.raises(TilewrightError, match=message):
        unpack_archive(tmp_path / "download", tmp_path / "out", progress)
    return [path.name for path in tmp_path.iterdir()] == ["download"]


@BOTH
def test_unpacking_with_progress(tmp_path, pack):
    (tmp_path / "download").write_bytes(data := pack(FILES))
    reports, folder = [], tmp_path / "out"
    unpack_archive(tmp_path / "download", folder, lambda *report: reports.append(report))
    assert {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")} == FILES
    assert reports and all(0 < done <= total == len(data) for done, total in reports)
    with pytest.raises(TilewrightError, match="in use"):
        unpack_archive(tmp_path / "download", folder)


@BOTH
@pytest.mark.parametrize("kept", [10, 3000, -30, -1])
def test_a_download_that_is_cut_short(tmp_path, pack, kept):
    assert refused(tmp_path, pack(FILES)[:kept], "download is cut short")


@BOTH
def test_a_flipped_bit(tmp_path, pack):
    data = bytearray(pack(FILES))
    data[2500] ^= 1
    assert refused(tmp_path, data, "damaged")


@pytest.mark.parametrize("data", [b"", b"<html>Busy</html>", gzip.compress(b"<html>" * 200)])
def test_something_else(tmp_path, data):
    assert refused(tmp_path, data, "not a zip or tar.gz|damaged")


@BOTH
@pytest.mark.parametrize("name", ["../up", "cache/../../up", "..\\up", "C:up", "{tmp}/absolute"])
def test_paths_outside_the_folder(tmp_path, pack, name):
    assert refused(tmp_path, pack(FILES | {name.format(tmp=tmp_path): b"x"}), "outside its folder")


@BOTH
def test_links(tmp_path, pack):
    assert refused(tmp_path, pack(FILES, link="xteas.json"), "holds a link")


@BOTH
def test_the_limit_counts_all_files(tmp_path, pack, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 5500)
    assert refused(tmp_path, pack(FILES), "more than the limit")


def test_a_file_past_the_limit_is_refused_by_its_header(tmp_path):
    entry = tarfile.TarInfo("large")
    entry.size = (4 << 30) + 1
    assert refused(tmp_path, gzip.compress(entry.tobuf()), "limit of 4 GiB")


@BOTH
def test_cancelling(tmp_path, pack):
    def cancel(done, total):
        raise TilewrightError("Cancelled")

    assert refused(tmp_path, pack(FILES), "Cancelled", cancel)
