import pytest

from support.commands import run  # noqa: F401
from support.tiny_world import CRATE, opened, state, tiny, world  # noqa: F401
from tilewright.engine import open_world

# ruff: noqa: F811


@pytest.fixture
def states(world, run, tmp_path):
    """Of a new project, and after each of its two saves."""
    world.save_as_project(tmp_path / "town")
    found = [state(world)]
    for name, x in (("West", 3205), ("East", 3270)):
        with world.edit(name):
            world.place(CRATE, x, 3205)
        world.save()
        found.append(state(world))
    return found


def state_in(folder):
    with open_world(folder) as reopened:
        return state(reopened)


def test_saves_are_taken_back_one_by_one_and_none_is_lost(states, run, tmp_path):
    assert [line.split()[-1] for line in run("restore", "town", "--list").out.splitlines()[:2]] == ["East", "West"]
    for expected in (states[1], states[0]):
        assert run("restore", "town").status == 0
        assert state_in(tmp_path / "town") == expected
    assert not list((tmp_path / "town").rglob("*.jsonl"))
    assert "has been taken back" in run("restore", "town").refusal
    assert run("restore", "town", "--to", 2).status == 0
    assert state_in(tmp_path / "town") == states[2]


def test_what_another_program_wrote_is_kept_when_going_back(states, run, tmp_path):
    file = tmp_path / "town/regions/12850.jsonl"
    file.write_bytes(theirs := file.read_bytes() + b"<<<<<<< HEAD\n")
    assert run("restore", "town").status == 0
    assert state_in(tmp_path / "town") == states[2]
    assert run("restore", "town", "--to", 3).status == 0
    assert file.read_bytes() == theirs
