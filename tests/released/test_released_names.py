"""What a release made public is still there, and takes the same arguments."""

import ast
import re
import sys
from importlib import import_module
from pathlib import Path
from unittest import mock

import click

from tilewright.editor.cli import tilewright
from tilewright.engine import make_mesh, open_world

RELEASE = Path(__file__).parent / "0.1.0"
with mock.patch.object(sys, "path", [*sys.path, str(Path(__file__).parents[2])]):
    api_reference = import_module("scripts.api_reference")


def released():
    """By heading in the reference, its signatures."""
    parts = [part.splitlines() for part in re.split(r"^# ", (RELEASE / "api.txt").read_text("utf-8"), flags=re.M)[1:]]
    return {heading: signatures for heading, *signatures in parts}


def name_in(signature):
    return re.match(r"\w+", signature)[0]


def parameters(signature):
    """The names of those that go by position, and the default of each by name. None is no default."""
    given = ast.parse(f"def {signature}: ...").body[0].args
    positional = [each.arg for each in given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults + given.kw_defaults
    names = positional + [each.arg for each in given.kwonlyargs]
    rest = {stars: "" for stars, each in (("*", given.vararg), ("**", given.kwarg)) if each}
    return positional, {name: value and ast.unparse(value) for name, value in zip(names, defaults, strict=True)} | rest


def test_every_name_is_still_listed_and_accepts_its_arguments():
    listed = {heading.lstrip("# "): rows for heading, rows in api_reference.sections()}
    for heading, signatures in released().items():
        present = {name_in(row.signature): row.signature for row in listed[heading]}
        for signature in signatures:
            assert name_in(signature) in present, f"{heading}: {signature}"
            if re.match(r"\w+\(", signature):
                (old_order, old), (new_order, new) = parameters(signature), parameters(present[name_in(signature)])
                assert new_order[: len(old_order)] == old_order, signature
                assert all(name in new and default in (None, new[name]) for name, default in old.items()), signature
                assert all(new[name] is not None for name in new.keys() - old.keys()), signature


def test_the_attributes_that_the_reference_lists_by_hand_exist(samples):
    with open_world(samples / "cache") as cache, open_world(samples / "blocks/keep.map.json") as level:
        owners = {
            "World": [cache, level],
            "World: a cache": [cache],
            "World: a block map": [level],
            "Prefab": [cache.copy((3205, 3206, 3206, 3207)), level.copy((0, 0, 0, 1, 1, 1))],
            "TileSet": [level.tileset],
            "Mesh": [make_mesh([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)])],
        }
        for heading, things in owners.items():
            names = [name for each in released()[heading] for name in re.match(r"[\w, ]+", each)[0].split(", ")]
            assert [name for name in names for thing in things if not hasattr(thing, name)] == [], heading


def test_every_command_still_has_its_options():
    for line in (RELEASE / "command-line.txt").read_text("utf-8").splitlines():
        command, options = tilewright, {word for word in line.split() if word.startswith("-")}
        for name in line.partition(" -")[0].split():
            command = command.get_command(click.Context(command), name)
        assert options <= {flag for each in command.params for flag in each.opts + each.secondary_opts}, line
