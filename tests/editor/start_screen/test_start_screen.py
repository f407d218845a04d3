import shutil

import pytest

from support.archive_server import held, silent, status, store_files, wait_for, zipped
from support.tiny_world import HOME
from tilewright.editor.settings import Settings
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.start_screen.screen import StartScreen

ZIP = "/caches/runescape/7/disk.zip"
DOWNLOADS = "Download the game world"


@pytest.fixture
def editor(world, drive, archive):
    editor = drive(world, at=[HOME], size=(1280, 720))
    editor.menu("File", "Start screen")
    return editor


@pytest.fixture
def client(cache, user):
    return shutil.copytree(cache, user / ".runelite/jagexcache/oldschool/LIVE")


def see(editor, text):
    wait_for(lambda: editor.shows(text), editor.step)
    editor.settle()


def beside_the_screen(editor):
    viewport = editor.app.state(Viewport)
    return viewport.corner[0] + viewport.size[0] / 2, viewport.corner[1] + viewport.size[1] - 20


def test_every_way_out_closes_it_and_no_server_is_asked(editor, archive):
    for leave in (
        lambda: editor.keys("Esc"),
        lambda: editor.click("Close the start screen (Esc)"),
        lambda: editor.keys("1"),
        lambda: editor.keys("2"),
        lambda: editor.click(beside_the_screen(editor)),
    ):
        assert editor.shows("Demo dungeon")
        leave()
        assert not editor.shows("Demo dungeon")
        editor.app.state(StartScreen).show(editor.app)
        editor.step(2)
    assert (editor.tool.name, editor.history, archive.asked) == ("Sculpt", [], [])


def test_it_outlasts_a_cancelled_dialog_and_opens_recent_worlds(editor, cache):
    editor.app.state(Settings).remember(cache.rename(cache.with_name("My ##world %s")), None)
    editor.menu("File", "Start screen")
    for name, dialog in (("Open...", "Open"), ("New block map...", "New block map")):
        editor.click(name)
        assert editor.dialog == dialog
        editor.keys("Esc")
        assert editor.dialog is None
    editor.click("My # #world %s")
    assert editor.world.path.name == "My ##world %s"
    assert not editor.shows("Demo dungeon")


def test_the_recommended_version_is_downloaded_and_opened_while_a_server_stalls(editor, archive, cache, tmp_path):
    archive.offer(7, cache, revision=220)
    archive.offer(8, revision=230, valid_keys=3)
    archive.routes["/osrs/"] = silent
    editor.click(DOWNLOADS)
    see(editor, "Recommended")
    editor.fill("Search versions", "220")
    assert not editor.shows("Revision 230")
    editor.click("Download")
    wait_for(lambda: len(editor.app.documents) == 2, editor.step)
    editor.settle()
    assert editor.world.path.parent == tmp_path / "home" / "Caches"
    assert len(editor.world.objects(name="Oak")) == 2
    assert not editor.shows(DOWNLOADS)
    editor.menu("Project", "Save as project...")
    editor.fill("name", "Home")
    assert editor.world.path == tmp_path / "home" / "Maps" / "Home"  # with the user's work, and not among the caches


def test_failures_are_told_and_a_download_can_be_cancelled_or_left_to_run(
    editor, archive, cache, tmp_path, monkeypatch
):
    monkeypatch.setenv("TILEWRIGHT_ARCHIVE", archive.url)
    archive.routes["/caches.json"] = status(503)
    editor.click(DOWNLOADS)
    see(editor, "error 503")
    archive.offer(7, cache)
    archive.routes[ZIP] = held(zipped(store_files(cache)))
    editor.click("Try again")
    see(editor, "Recommended")

    editor.click("Download")
    wait_for(lambda: ZIP in archive.asked, editor.step)
    editor.click("Cancel")
    see(editor, "Recommended")
    assert not list((tmp_path / "home" / "Caches").iterdir())

    sound, archive.routes[ZIP] = archive.routes[ZIP], b"<html>"
    editor.click("Download")
    see(editor, "not a zip")
    archive.routes[ZIP] = sound
    editor.click("Retry")
    editor.keys("Esc")
    archive.released.set()
    see(editor, "Open it")
    assert len(editor.app.documents) == 1
    editor.click("Open it")
    assert editor.world.path.name.startswith("Revision 220")


def test_a_clients_cache_is_listed_and_copied(client, editor, tmp_path):
    before = {path.name: path.read_bytes() for path in client.iterdir()}
    editor.click("Cache of RuneLite")
    assert editor.shows("would overwrite any edits")
    editor.click("Make a copy")
    wait_for(lambda: editor.world.path != client, editor.step)
    editor.settle()
    assert editor.world.path == tmp_path / "home" / "Caches" / "Game cache"
    assert (editor.dialog, len(editor.app.documents)) == (None, 2)
    for folder in (client, editor.world.path):
        assert {path.name: path.read_bytes() for path in folder.iterdir()} == before


def test_a_clients_cache_is_explained_at_the_start_and_on_a_drop(client, cache, drive):
    editor = drive(client)
    assert editor.dialog == "This is the game's own cache"
    editor.click("Just look")
    editor.drop(cache)
    assert editor.dialog is None
    editor.drop(shutil.copytree(cache, client.with_name("BETA")) / "main_file_cache.dat2")
    assert editor.dialog == "This is the game's own cache"
