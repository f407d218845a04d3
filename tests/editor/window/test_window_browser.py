from concurrent.futures import Future
from unittest import mock

import pytest

from support.tiny_world import CRATE, FLAG, HOME, OAK, rows
from tilewright.editor.palette import Palette
from tilewright.editor.panels.objects.search import Search
from tilewright.engine.osrs.world import OsrsWorld

X, Y = 3236, 3226
TREE, FENCE, TORCH = 4, 5, 6


@pytest.fixture
def browser(tiny, opened, drive):
    tiny.object(name="Tree", models=(0,))
    tiny.object(name="Fence", models=(0, 0), shapes=(0, 9))
    tiny.object(name="Torch", models=(0,), shapes=(4,))
    return drive(opened(tiny), at=[HOME], size=(1000, 640))


def found(editor):
    return editor.document.state(Palette).catalogue(editor.document).ids[editor.document.state(Search).found].tolist()


def hold(editor, name):
    editor.keys("Ctrl+F")
    editor.type(name)
    editor.keys("Enter")


def placed(editor):
    return rows(editor.world.objects(box=(X - 2, Y - 2, X + 3, Y + 3)))


def test_categories_offer_only_shapes_with_models(browser):
    browser.menu("Category", "Trees")
    assert found(browser) == [OAK, TREE]
    browser.menu("Category", "Walls", "Fence")
    assert browser.document.state(Palette).shape == 0
    browser.settle()  # the tool bar changes its height with the tool
    browser.fill("search", "fence", enter=False)
    browser.click(browser.find("shape", "Objects").point())
    assert [item.name for item in browser.seen.items if item.in_popup] == ["Any shape", "0  Wall", "9  Diagonal wall"]


def test_a_thumbnail_shows_its_model_and_the_list_is_a_choice(browser):
    (left, top), (right, bottom) = (map(int, at) for at in (browser.find("Oak").low, browser.find("Oak").high))
    red, green, _ = browser.screenshot()[top:bottom, left:right].astype(int).T
    assert (red > 2 * green + 20).sum() > 300
    browser.menu("Show a list", "Torch")
    assert browser.document.state(Palette).object_id == TORCH and browser.tool.name == "Place"


def test_recent_and_nearby_follow_what_is_placed(browser):
    for name, x in (("tree", X), ("tree", X + 1), ("crate", X - 1)):
        hold(browser, name)
        browser.click(browser.tile(x, Y))
    browser.document.state(Search).text = ""
    browser.menu("Category", "Recent")
    assert found(browser) == [CRATE, TREE]
    browser.menu("Category", "Used nearby")
    assert found(browser)[0] == TREE and {FLAG, CRATE} < set(found(browser)) and TORCH not in found(browser)


def test_favourites_last_and_a_newer_file_is_left_alone(browser, drive, tmp_path):
    browser.click("Flag", button="right")
    editor = drive(browser.world.path, at=[HOME])
    editor.menu("Category", "Favourites")
    assert found(editor) == [FLAG]
    (file := tmp_path / "home" / "favourites.json").write_text('{"version": 2}')
    editor.click("Flag", button="right")
    assert editor.shows("newer Tilewright") and file.read_text() == '{"version": 2}'


def test_enter_waits_for_the_catalogue(browser):
    palette = browser.document.state(Palette)
    catalogue, palette._catalogue = palette.catalogue(browser.document), Future()
    browser.keys("4")
    browser.type("tree")
    browser.keys("Enter")
    palette._catalogue.set_result(catalogue)
    browser.click(browser.tile(X, Y))
    assert placed(browser) == [(TREE, X, Y, 0, 10, 0)]


@pytest.mark.parametrize(("shown", "started"), [(set(), False), ({(0, 50, 50)}, True)])
def test_the_catalogue_is_read_once_the_nearest_region_shows(shown, started):
    document = mock.Mock(**{"view.busy": True, "view.stream.shown": shown})
    document.world.__class__ = OsrsWorld
    document.view.workers.submit.return_value.done.return_value = False
    Palette().catalogue(document)
    assert document.view.workers.submit.called == started


def test_a_wall_snaps_to_an_edge_and_a_torch_to_the_side_seen_until_turned_by_hand(browser):
    hold(browser, "fence")
    browser.click(browser.tile(X, Y - 0.4))
    assert placed(browser) == [(FENCE, X, Y, 0, 0, 3)]
    hold(browser, "torch")
    browser.click(browser.tile(X, Y, above=0.6))
    assert placed(browser)[1:] == [(TORCH, X, Y - 1, 0, 4, 1)]
    browser.keys("Ctrl+Z")
    browser.move(browser.tile(X, Y - 0.9))
    browser.keys("R")
    browser.click()
    assert placed(browser)[1:] == [(TORCH, X, Y - 1, 0, 4, 2)]
    browser.step(2)
    assert browser.shows("has a wall decoration already")
