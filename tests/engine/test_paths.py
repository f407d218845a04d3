import json

import pytest

from tilewright.engine import TilewrightError
from tilewright.engine.paths import find_file, read_file


@pytest.fixture
def kit(tmp_path):
    root = tmp_path / "a" / "b" / "c" / "d" / "kit"
    for name in "tiles.json", "My Models/Tür.obj", "My Models/tree.obj", "textures/wall.png", "fbx/wall.fbx":
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(name, encoding="utf-8")
    return root


@pytest.mark.parametrize(
    "name",
    [
        "My Models/Tür.obj",
        "My Models\\Tür.obj",
        ".\\MY MODELS\\\\TÜR.OBJ",
        "My Models/Tu\u0308r.obj",
        " My Models/Tür.obj \n",
        "fbx\\..\\my models\\tür.obj",
        "d/kit/My Models/Tür.obj",
        "C:\\Users\\artist\\My Models\\Tür.obj",
        "/home/artist/My Models/Tür.obj",
    ],
)
def test_a_name_as_people_write_it(kit, name):
    assert find_file(name, kit).samefile(kit / "My Models/Tür.obj")
    assert find_file(name, kit / "tiles.json").samefile(kit / "My Models/Tür.obj")


def test_a_backslash_that_json_took_for_an_escape(kit):
    assert find_file(json.loads(r'"My Models\tree.obj"'), kit) == kit / "My Models/tree.obj"


def test_textures_next_to_the_folder_of_a_format(kit):
    assert find_file("D:\\art\\Textures\\wall.png", kit / "fbx").samefile(kit / "textures/wall.png")


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("textures/wal.png", r"Did you mean .*wall\.png\?"),
        ("textures/wall.jpg", r"Did you mean .*wall\.png\?"),
        ("texture/wall.png", r"Did you mean .*textures\?"),
        ("fbx/wall.png", "Put it there"),
        ("fbx/wall.fbm/wall.png", "Put it there"),
        ("", "not the name of a file"),
        ("a\0b", "not the name of a file"),
        ("x" * 300, r"x\.\.\.x.*Put it there"),
    ],
)
def test_a_miss_suggests_a_near_name_of_the_same_kind(kit, name, hint):
    with pytest.raises(TilewrightError, match=hint):
        find_file(name, kit)


def test_names_that_differ_only_in_case_are_not_guessed(kit):
    if (kit / "TILES.json").exists():
        pytest.skip("needs a file system that tells letter case apart")
    (kit / "TILES.json").touch()
    assert find_file("tiles.json", kit) == kit / "tiles.json"
    with pytest.raises(TilewrightError, match=r"could be TILES\.json or tiles\.json"):
        find_file("Tiles.json", kit)


def test_what_cannot_be_read_is_refused(tmp_path):
    with (tmp_path / "huge.obj").open("wb") as file:
        file.truncate((512 << 20) + 1)
    for name, reason in ("huge.obj", "limit of 512 MiB"), ("gone.obj", "Cannot read"), (".", "is not a file"):
        with pytest.raises(TilewrightError, match=reason):
            read_file(tmp_path / name)
    (tmp_path / "huge.obj").unlink()
