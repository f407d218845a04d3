"""What a user installs: a wheel built from the sdist of the tracked files, run away from the checkout."""

import importlib.metadata
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import zipfile
from pathlib import Path

import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("engine", "editor", "systems", "shaders")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def tracked():
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git and a git checkout")
    return [name for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0") if (ROOT / name).is_file()]


@pytest.fixture(scope="module")
def dist(tracked, tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in tracked:
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    # With the dev extra's setuptools the build needs no network. With an older one, it fetches its own.
    offline = int(importlib.metadata.version("setuptools").partition(".")[0]) >= 77
    run(sys.executable, "-m", "build", *(["--no-isolation"] if offline else []), cwd=source)
    return source / "dist"


@pytest.fixture(scope="module")
def installed(dist, tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        wheel.extractall(folder)
    return folder


def test_the_wheel_holds_exactly_the_files_of_the_packages(tracked, installed):
    package = installed / "tilewright"
    shipped = {file.relative_to(package).as_posix() for file in package.rglob("*") if file.is_file()}
    assert shipped == {name for name in tracked if name.partition("/")[0] in PACKAGES}
    assert {f"{name}/py.typed" for name in PACKAGES} <= shipped
    assert [path.name for path in installed.iterdir() if path.suffix != ".dist-info"] == ["tilewright"]


def test_the_wheel_carries_the_licence(installed):
    wheel = importlib.metadata.Distribution.at(next(installed.glob("*.dist-info")))
    assert wheel.metadata["License-Expression"] == "MIT"
    assert wheel.read_text("licenses/LICENSE").startswith("MIT License")


def test_the_sdist_can_set_itself_up(dist):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    assert {"run.py", "scripts/launcher.py", "README.md", "LICENSE"} <= names


def test_the_wheel_alone_makes_and_renders_a_world(installed, tmp_path):
    # -S skips the .pth file of the editable install, so the checkout cannot stand in for a missing file.
    python = (sys.executable, "-S", "-P", "-B")
    path = os.pathsep.join([str(installed), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path, "TILEWRIGHT_HOME": str(tmp_path / "home")}}
    sources = run(*python, "-c", "import tilewright; print(*tilewright.__path__, sep='\\n')", **options)
    assert sources.splitlines() == [str(installed / "tilewright")]

    (entry,) = importlib.metadata.Distribution.at(next(installed.glob("*.dist-info"))).entry_points
    assert (entry.group, entry.name) == ("console_scripts", "tilewright")
    tilewright = (*python, "-c", f"from {entry.module} import {entry.attr}; {entry.attr}()")
    run(*tilewright, "new", "village", **options)
    run(*tilewright, "render", "village", "-o", "view.png", "--radius", "0", "--size", "160x90", **options)
    with Image.open(tmp_path / "view.png") as picture:
        assert picture.size == (160, 90)
        assert len(picture.getcolors(160 * 90)) > 100


def test_importing_the_engine_loads_no_window_library(tmp_path):
    modules = run(sys.executable, "-c", "import sys, tilewright.engine; print(*sys.modules)", cwd=tmp_path).split()
    assert "tilewright.engine" in modules
    assert not {"pyglet", "imgui_bundle"} & set(modules)
