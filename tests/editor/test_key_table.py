import runpy
from pathlib import Path

import pytest

from tilewright.editor import builtin
from tilewright.editor.app import App
from tilewright.editor.commands import all_commands, bind, keys_of, rivals
from tilewright.editor.shell.command_palette import closeness
from tilewright.editor.shell.keys import chord
from tilewright.editor.tool import Tool


def test_the_manual_lists_the_keys_that_the_editor_has():
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "key_table.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "Run: python -m scripts.key_table"


def test_every_default_key_exists_and_has_one_owner_in_each_kind_of_world():
    builtin.register(app := App())
    claims = [(command, key) for command in all_commands(app) for key in command.defaults]
    assert [key for _, key in claims if chord(key) is None] == []
    assert [(key, one.id, other.id) for one, key in claims for other in rivals(app, one, key)] == []


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ({"keys": "Ctrl+Shift+K"}, {"keys": "shift + ctrl + k"}, True),
        ({"keys": "Esc"}, {"keys": "Escape", "kinds": ["osrs"]}, True),
        ({"keys": "K"}, {"keys": "Shift+K"}, False),
        ({"keys": "K", "kinds": ["osrs"]}, {"keys": "K", "kinds": ["blocks"]}, False),
        ({"keys": "K"}, {"keys": "K", "tool": Tool()}, False),
    ],
)
def test_keys_clash_where_one_press_could_mean_either(first, second, clash):
    app = App()
    app.add_action("One", print, **first)
    app.add_action("Other", print, **second)
    *_, one, other = all_commands(app)
    assert rivals(app, one, first["keys"]) == [other] * clash
    assert rivals(app, other, second["keys"]) == [one] * clash


def test_taking_a_key_leaves_its_old_owner_its_other_keys_and_flying_claims_shift_too():
    app = App()
    app.add_action("One", print, keys=("K", "Shift+J"))
    forward, *_, one = all_commands(app)
    bind(app, forward, ["J"])
    assert (keys_of(app, forward), keys_of(app, one)) == (("J",), ("K",))


def test_the_palette_prefers_whole_names_then_beginnings_then_initials_then_letters():
    names = ["Scale a vertex", "Show a vast exit", "Autosave", "Quick save", "Save as...", "Save", "Undo"]
    ranks = {name: closeness(" SAVE", name, "File") for name in names}
    assert ranks.pop("Undo") is None
    assert sorted(ranks, key=ranks.get) == [
        "Save",
        "Save as...",
        "Quick save",
        "Show a vast exit",
        "Autosave",
        names[0],
    ]
    assert closeness("(*[", "Save", "File") is None
