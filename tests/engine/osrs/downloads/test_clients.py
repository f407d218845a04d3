import pytest

from tilewright.engine.osrs.downloads import clients
from tilewright.engine.osrs.downloads.clients import find_client_caches, is_client_cache


@pytest.fixture
def install(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(clients, "user_data_path", lambda: tmp_path / "Local")

    def make(route):
        (tmp_path / route).mkdir(parents=True)
        (tmp_path / route / "main_file_cache.dat2").touch()
        return tmp_path / route

    return make


def test_the_usual_folders_are_found(install, tmp_path):
    assert find_client_caches() == []
    expected = [
        ("RuneLite", install(".runelite/jagexcache/oldschool/LIVE")),
        ("RuneLite (Bolt)", install("Local/bolt-launcher/.runelite/jagexcache/oldschool/LIVE")),
        ("Jagex Launcher", install("Local/Jagex/Old School Runescape/data")),
        ("Java client", install("jagexcache/oldschool/LIVE")),
        ("Java client", install("jagexcache1/oldschool/LIVE")),
    ]
    (tmp_path / "jagexcache2/oldschool/LIVE").mkdir(parents=True)
    assert find_client_caches() == expected
    assert all(is_client_cache(path) for _, path in expected)


def test_only_a_clients_folder_counts(install):
    assert is_client_cache(install("wine/users/me/JagexCache/oldschool/LIVE"))
    assert not is_client_cache(install("server/data/cache"))
    assert not is_client_cache(install("jagexcache/oldschool/LIVE copy"))


@pytest.mark.parametrize("form", [1, 2, 3])
def test_a_redirected_cache_is_found(install, tmp_path, form):
    moved = install(f"Jeux é/{'x' * 90}")
    ended, counted = str(moved).encode("cp1252") + b"\0", str(moved).encode()
    counted = bytes([0x80 | len(counted) >> 7, len(counted) & 0x7F]) + counted
    data = {1: b"\1\0" + ended, 2: b"\2\0\0" + ended, 3: b"\3\0\0" + counted}[form]
    (tmp_path / "jagex_cl_oldschool_LIVE.dat").write_bytes(data)
    assert find_client_caches() == [("Java client", moved)]
    assert is_client_cache(moved)


@pytest.mark.parametrize("data", [b"", b"\3", b"\3\0\0\x03a\0b", b"\xff" * 9000], ids=range(4))
def test_a_broken_redirect_is_ignored(install, tmp_path, data):
    (tmp_path / "jagex_cl_oldschool_LIVE.dat").write_bytes(data)
    assert find_client_caches() == []
