import json
import shutil
import subprocess
import sys

import pytest

from support.archive_server import endless, status, wait_for
from tilewright.engine.gpu import context


@pytest.fixture(autouse=True)
def _offers(archive, cache):
    archive.offer(7, cache, revision=220, valid_keys=98)
    archive.offer_tar("2025-01-01-rev228", cache)


def test_the_list_has_both_sources_and_a_recommendation(run, archive):
    status, out, err = run("caches", "list")
    assert (status, err) == (0, "")
    assert [line.split()[0] for line in out.splitlines()[:3]] == ["ID", "2025-01-01-rev228", "7"]
    assert "tilewright caches download 7 -o DIR" in out
    assert json.loads(run("caches", "list", "220", "--json").out) == {
        "caches": [
            {"id": "7", "source": archive.host, "revision": 220, "date": "2024-02-14", "environment": "live"}
            | {"size": 150_000_000, "complete": True, "unlocked": 0.98}
            | {"url": f"{archive.url}/caches/runescape/7/disk.zip"}
        ],
        "recommended": "7",
        "warnings": [],
    }


@pytest.mark.parametrize("place", range(3))
def test_a_named_archive_is_the_only_one_asked(run, archive, place):
    words = ["caches", "list", "--json"]
    words[place:place] = "--archive", archive.url
    assert [entry["id"] for entry in json.loads(run(*words).out)["caches"]] == ["7"]
    assert archive.asked == ["/caches.json"]


def test_one_failing_server_is_a_warning_and_two_are_a_refusal(run, archive):
    archive.routes["/osrs/"] = status(502)
    outcome = run("caches", "list", "--json")
    assert (outcome.status, len(json.loads(outcome.out)["caches"])) == (0, 1)
    assert "error 502" in outcome.err
    archive.routes["/caches.json"] = status(500)
    assert "error 500" in run("caches", "list").refusal


@pytest.mark.parametrize("id", ["7", "recommended", "2025-01-01-rev228"])
def test_a_download_opens(run, id):
    outcome = run("caches", "download", id, "-o", "new/my café")
    assert outcome.status == 0
    assert "Verifying" in outcome.err
    assert json.loads(run("info", "new/my café", "--json").out)["objects"] == 2


def test_bad_input_is_refused(run, archive, tmp_path):
    assert "caches list" in run("caches", "download", "8", "-o", "got").refusal
    assert "not a web address" in run("caches", "list", "--archive", "openrs2").refusal
    (tmp_path / "file").touch()
    assert "in use" in run("caches", "download", "7", "-o", "file").refusal
    assert "Cannot write" in run("caches", "download", "7", "-o", "file/got").refusal
    archive.routes["/caches/runescape/7/disk.zip"] = b"<html>"
    status, out, err = run("caches", "download", "7", "-o", "got")
    assert (status, out, len(err.splitlines())) == (2, "", 2)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no polite way to end a process")
def test_a_download_that_is_told_to_stop_tidies_up(archive, tmp_path):
    archive.routes[route := "/caches/runescape/7/disk.zip"] = endless
    command = [sys.executable, "-P", "-m", "tilewright.editor", "caches", "download", "7", "-o", tmp_path / "got"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        wait_for(lambda: route in archive.asked)
        process.terminate()
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])


@pytest.mark.usefixtures("gl_context")
def test_a_clients_cache_is_explained_without_a_display_too(run, cache, user, monkeypatch):
    monkeypatch.setattr(context, "has_display", lambda: False)
    assert "overwrite" in run(shutil.copytree(cache, user / "jagexcache/oldschool/LIVE")).err
