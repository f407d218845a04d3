"""Project files as users and git leave them."""

import random

import pytest

from support.branches import both, branch, files_in, project_on, put
from support.tiny_world import CRATE, OAK, state
from tilewright.engine import TilewrightError, make_mesh, open_world
from tilewright.engine.merging import merge_paths
from tilewright.engine.tools import add_overlay, import_model
from tilewright.engine.world.merging.report import conflict_line
from tilewright.engine.world.merging.settling import settle

REGION, MANIFEST = "regions/12850.jsonl", "tilewright-project.json"
AS_SAVED = {
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "mark": lambda data: b"\xef\xbb\xbf" + data,
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \t\n\n"),
    "no last break": lambda data: data.rstrip(),
    "utf-16": lambda data: data.decode().encode("utf-16"),
}
ODD = [b"null", b"-1", b"1e99", b"9" * 30, b'""', b"[]", b"{}", b"true", b'"7-f"', b"[" * 3000, b"65535", b"0.5"]


def work(world):
    world.overlays[0, 3201:3203, 3201] = add_overlay(world, 0x334455)
    world.remove(world.objects(id=OAK)[0])
    mesh = make_mesh([(0, 0, 0), (1, 0, 0), (0, 1, 1)], [(0, 1, 2)], 0x808080FF)
    world.place(import_model(world, mesh, "Caf\xe9 <<<<<<<").object, 3206, 3206)
    world.markers.add("zone", (3207, 3207, 0), name="Inn \u2028 \u5bbf")


@pytest.fixture
def project(base):
    return project_on(base, work=work)


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_file_as_users_save_it_reads_as_the_clean_one(project, opened, way):
    clean = opened(project)
    for name, data in files_in(project).items():
        (project / name).write_bytes(AS_SAVED[way](data))
    world = opened(project)
    assert state(world) == state(clean) and world.store.values == clean.store.values


@pytest.mark.parametrize("name", [REGION, MANIFEST, "markers.jsonl"])
def test_conflict_marks_and_newer_versions_are_refused_with_file_and_line(project, run, name):
    lines = (clean := (project / name).read_bytes()).splitlines(keepends=True)
    (project / name).write_bytes(b"".join([lines[0], b"\r\n<<<<<<< HEAD\r\n", lines[1], b"=======\n>>>>>>> b\n"]))
    assert f"{project / name}, line 3: git has left conflict marks" in run("info", project).refusal
    (project / name).write_bytes(b"\n" + clean.replace(b'"version": 1', b'"version": 2, "novel": 1'))
    assert f"{project / name}, line {4 if name == MANIFEST else 2}: it has version 2" in run("info", project).refusal


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"tile": [3201, 3300, 0], "flags": [0, 1]}', "not in this file's region"),
        ('{"tile": [3201, 3210, 0], "flags": [0, 99]}', "Use 0 to 32"),
        ('{"tile": [3201, 3210, 0], "flag": [0, 1]}', "has no 'flag'"),
        ('{"tile": [3201, 3210, 0], "overlays": [-1, 0]}', "go together"),
        ('{"tile": [3201, 3201, 0], "overlays": [-1, 0]}', "listed twice"),
        ('{"add": [3201, 3210, 0], "id": 1, "shape": 23, "rotation": 0}', "Use 0 to 22"),
        ('{"add": [3201, 3210, 0]', "truncated"),
    ],
)
def test_a_wrong_line_is_named(project, run, line, words):
    text = (project / REGION).read_text(encoding="utf-8")
    (project / REGION).write_text(f"{text}{line}\n", encoding="utf-8")
    refusal = run("info", project).refusal
    assert f"12850.jsonl, line {len(text.splitlines()) + 1}: " in refusal and words in refusal


def mutated(data, chance):
    at, way = chance.randrange(len(data)), chance.randrange(5)
    if way == 0:
        return data[:at] + bytes([chance.randrange(256)]) + data[at + 1 :]
    if way == 1:
        return data[:at] + data[at + chance.randrange(1, 30) :]
    if way == 2:
        lines = data.splitlines(keepends=True)
        return b"".join(chance.choices(lines, k=len(lines) + 1))
    start = data.find(b" ", at) + 1 + (way == 3)
    end = min(found for sign in (b",", b"]", b"}") if (found := (data + sign).find(sign, start)) >= 0)
    return data[:start] + chance.choice(ODD) + data[end:]


def test_mutated_files_give_a_world_or_a_refusal(project, tmp_path, rounds=300):
    def clash(value):
        return both(
            put("flags", (0, 3230, 3231), value),
            lambda world: world.place(CRATE, 3231, 3231, rotation=value),
            lambda world: world.markers.add("spawn", (3200, 3200, value), name="Bob"),
        )

    merge_paths(
        project, branch(project, "ours", clash(1)), branch(project, "theirs", clash(2)), out := tmp_path / "out"
    )
    files, chance, refused = files_in(out), random.Random(8), 0
    for _ in range(rounds):
        name = chance.choice([*files, REGION, REGION][1:])
        (out / name).write_bytes(mutated(files[name], chance))
        try:
            if name != MANIFEST and chance.random() < 0.3:
                (tmp_path / "merged").unlink(missing_ok=True)
                merge_paths(project / name, project / name, out / name, tmp_path / "merged")
            with open_world(out) as world, world.edit("Settle"):
                assert all(conflict_line(each, world.ledger.named) for each in world.store.values["conflicts"])
                settle(world.ledger, world.store.values["conflicts"], "theirs")
        except TilewrightError:
            refused += 1
        (out / name).write_bytes(files[name])
    assert rounds / 3 < refused < rounds
