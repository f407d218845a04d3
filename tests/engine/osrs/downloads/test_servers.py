import json

import pytest

from support.archive_server import ArchiveServer, claiming, silent, status, streamed
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.downloads import web
from tilewright.engine.osrs.downloads.servers import chosen_servers, find_version, list_server
from tilewright.engine.osrs.downloads.versions import recommended

UNPROCESSED = ("valid_indexes", "indexes", "valid_groups", "groups", "valid_keys", "keys", "size", "disk_store_valid")


def test_no_test_has_a_public_server_by_default():
    assert all(server.startswith("http://127.0.0.1:") for server in chosen_servers())


def test_named_servers_rule_out_the_others(monkeypatch):
    assert chosen_servers(["http://127.0.0.1:0/a/", "http://127.0.0.1:0/a/caches.json"]) == ["http://127.0.0.1:0/a"]
    monkeypatch.delenv("TILEWRIGHT_ARCHIVE")  # the addresses are only compared
    assert chosen_servers() == ["https://archive.openrs2.org", "https://archive.runestats.com/osrs"]


def test_the_list_has_old_school_caches_newest_first(archive):
    archive.offer(1, revision=200, valid_keys=1203, keys=1240)
    archive.offer(2, revision=930, game="runescape")
    archive.offer(3, revision=238, valid_keys=0, keys=0, environment="beta")
    archive.offer(4, revision=210, valid_groups=8)
    archive.offer(5, builds=[], timestamp=None, **dict.fromkeys(UNPROCESSED))
    archive.offer(6, revision=100, valid_keys=0)
    archive.offer(7, revision=241)
    assert [(version.id, version.title, version.date, version.state) for version in list_server(archive.url)] == [
        ("7", "Revision 241", "2024-02-14", "Newer than Tilewright"),
        ("3", "Revision 238 (beta)", "2024-02-14", "Unlocked"),
        ("4", "Revision 210", "2024-02-14", "Incomplete"),
        ("1", "Revision 200", "2024-02-14", "97% unlocked"),
        ("6", "Revision 100", "2024-02-14", "Locked"),
        ("5", "Cache 5", None, "Not known"),
    ]


def test_an_odd_entry_costs_only_itself(archive):
    odd = [None, 3, {"id": "x"}, {"id": 2, "game": "oldschool", "environment": "../up"}]
    archive.routes["/caches.json"] = json.dumps([*odd, {"id": 1, "game": "oldschool", "new field": 1}]).encode()
    assert [version.id for version in list_server(archive.url)] == ["1"]


def test_a_folder_gives_only_its_own_archives(archive):
    archive.routes["/osrs/caches.json"] = status(403)
    for name in ("2018-05-10-rev170", "2024-12-10-rev227", "/osrs/old%20one", "http://127.0.0.1:0/far", "..%5Cup"):
        archive.offer_tar(name)
    assert [(version.revision, version.date, version.url) for version in list_server(archive.folder_url)] == [
        (227, "2024-12-10", f"{archive.folder_url}/2024-12-10-rev227.tar.gz"),
        (170, "2018-05-10", f"{archive.folder_url}/2018-05-10-rev170.tar.gz"),
        (None, None, f"{archive.folder_url}/old%20one.tar.gz"),
        (None, None, f"{archive.folder_url}/far.tar.gz"),
    ]


def test_the_recommendation_is_the_newest_that_will_be_whole_and_unlocked(archive):
    archive.offer(1, revision=241)
    archive.offer(2, revision=240, environment="beta")
    archive.offer(3, revision=239, valid_indexes=3)
    archive.offer(4, revision=236, valid_keys=60)
    archive.offer_tar("2025-10-29-rev235")
    from_folder = list_server(archive.folder_url)
    assert recommended(list_server(archive.url)) is None
    assert recommended(list_server(archive.url) + from_folder).revision == 235
    archive.offer(5, revision=230, date="2025-04-09")
    archive.offer(6, revision=230, date="2025-05-01", valid_keys=97)
    assert recommended(list_server(archive.url) + from_folder).id == "6"


@pytest.mark.parametrize(
    ("search", "found"), [("", "21"), ("22", "2"), ("2022", "1"), ("REV227 unlocked", "2"), ("227 2022", "")]
)
def test_searching(archive, search, found):
    archive.offer(1, revision=209, date="2022-10-11")
    archive.offer(2, revision=227, date="2024-12-10")
    assert "".join(version.id for version in list_server(archive.url) if version.matches(search)) == found


def test_finding_a_version_survives_the_other_server(archive):
    archive.routes["/caches.json"] = status(503)
    archive.offer_tar("2020-01-01-rev187")
    assert find_version("2020-01-01-rev187.tar.gz", chosen_servers()).revision == 187
    with pytest.raises(TilewrightError, match="error 503"):
        find_version("7", chosen_servers())


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (status(500), "error 500"),
        (status(404), "no list of caches"),
        (b"<html>Sign in to this network</html>", "no list of caches"),
        (b'{"error": 1}', "no list of caches"),
        (b"[" * 100_000, "no list of caches"),
        (claiming(100, b"[]"), "cut short"),
        (streamed(b"[]", end=False), "cut short"),
        (claiming(1 << 30, b"[]"), "over the limit"),
        (status(302, Location="/caches.json"), "redirect"),
        (status(302, Location="file:///caches.json"), "redirect"),
        (status(302, Location="http://["), "redirect"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_reply_is_explained(archive, reply, words):
    archive.routes["/caches.json"] = reply
    with pytest.raises(TilewrightError, match=words):
        list_server(archive.url)


def test_a_silent_server_is_given_up(archive, monkeypatch):
    monkeypatch.setattr(web, "PATIENCE", 0.05)
    archive.routes["/caches.json"] = silent
    with pytest.raises(TilewrightError, match="stalled"):
        list_server(archive.url)


def test_a_server_that_is_gone_is_explained():
    server = ArchiveServer()
    server.close()
    with pytest.raises(TilewrightError, match=r"Cannot reach 127\.0\.0\.1.*online"):
        list_server(server.url)


@pytest.mark.parametrize("address", ["", "archive", "file:///tmp", "http://", "http://[", "http://127.0.0.1:port"])
def test_what_is_not_an_address_is_refused(address):
    with pytest.raises(TilewrightError, match="not a web address"):
        list_server(address)
