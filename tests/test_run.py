"""The decisions of run.py, on a fake machine: nothing is installed."""

import ast
import runpy
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# Only for this import: with the checkout on the path, a bare `import engine` would work in every test.
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT)
    from scripts import launcher, linux
    from scripts.link_typing import PACKAGES, link_typing


class Machine:
    """Stands in for a Linux with a checkout on it, and records the commands that it is given."""

    def __init__(self, root):
        self.root = root
        self.environment = launcher.Environment(root)
        self.programs = {"apt-get"}
        self.lacks = set()
        self.is_root = False
        self.outcomes = {}  # a piece of a command -> its exit status, or what it raises

    def run(self, *args):
        self.commands, self.noisy, self.started = [], [], None
        return launcher.main(list(args), self.root)

    def ran(self, piece):
        return [command for command in self.commands if piece in command]

    def call(self, command, **options):
        self.commands.append(line := " ".join(command))
        if "install" in command and options.get("stdout") != 2:
            self.noisy.append(line)
        outcome = next((outcome for piece, outcome in self.outcomes.items() if piece in line), 0)
        if isinstance(outcome, BaseException):
            raise outcome
        if "-m venv" in line:
            self.environment.python.parent.mkdir(parents=True, exist_ok=True)
            self.environment.python.touch()
        if "env" in command and "update" not in command and outcome == 0:
            self.lacks.clear()
        return outcome

    def hand_over(self, command):
        self.started = command[2:], Path.cwd()
        return 0

    def fake(self, need):
        return replace(need, is_present=lambda: need.name not in self.lacks)


@pytest.fixture
def machine(tmp_path, monkeypatch):
    machine = Machine(tmp_path / "my checkout")
    for name in PACKAGES:
        (machine.root / name).mkdir(parents=True)
    (machine.root / "pyproject.toml").write_text("first")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(subprocess, "call", machine.call)
    monkeypatch.setattr(shutil, "which", lambda name: name if name in machine.programs else None)
    monkeypatch.setattr(launcher, "hand_over", machine.hand_over)
    monkeypatch.setattr(linux, "is_root", lambda: machine.is_root)
    monkeypatch.setattr(linux, "VENV", machine.fake(linux.VENV))
    for name in ("GRAPHICS", "TEST_TOOLS"):
        monkeypatch.setattr(linux, name, [machine.fake(need) for need in getattr(linux, name)])
    return machine


def test_an_old_python_gets_a_message(monkeypatch):
    ast.parse((ROOT / "run.py").read_text(), feature_version=(3, 4))
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        patch.setattr(sys, "version_info", (3, 10, 12))
        runpy.run_path(str(ROOT / "run.py"), run_name="__main__")


def test_the_first_run_sets_up_aside_and_starts_in_the_callers_folder(machine, tmp_path, capsys):
    machine.is_root, machine.lacks = True, {"libGL.so.1"}
    assert machine.run("info", "my cache", "--json") == 0
    assert machine.ran("libgl1") and machine.ran("-m venv") and machine.ran("pip install")
    assert machine.started == (["-m", "tilewright.editor", "info", "my cache", "--json"], tmp_path)
    assert not machine.noisy and capsys.readouterr().out == ""


def test_it_installs_again_only_when_the_project_file_changes(machine):
    machine.run()
    machine.run()
    assert machine.commands == []
    (machine.root / "pyproject.toml").write_text("second")
    machine.run()
    assert machine.ran("pip install") and not machine.ran("-m venv")


def test_a_moved_checkout_is_installed_again(machine):
    machine.run()
    machine.root = machine.root.rename(machine.root.with_name("moved"))
    machine.run()
    assert machine.ran("pip install")


def test_tests_add_the_dev_extra_which_then_serves_the_editor_too(machine):
    machine.run()
    machine.run("test", "-k", "a or b")
    assert machine.ran(".[dev]")
    assert machine.started == (["-m", "pytest", "-k", "a or b"], machine.root)
    machine.run()
    assert machine.commands == []


@pytest.mark.parametrize(("outcome", "status"), [(1, 1), (KeyboardInterrupt(), 130)])
def test_an_unfinished_install_is_redone(machine, outcome, status):
    machine.run()
    machine.outcomes = {"pip install": outcome}
    assert machine.run("test") == status and not machine.started
    machine.outcomes = {}
    machine.run()
    assert machine.ran("pip install")


def test_a_half_made_environment_is_made_again(machine):
    machine.outcomes = {"-m venv": 1}
    assert machine.run() == 1 and not machine.ran("pip install")
    machine.outcomes = {"import pip": 1}
    assert machine.run() == 0 and machine.ran("-m venv --clear")


def test_every_check_runs_and_one_failure_fails(machine, capsys):
    assert machine.run("check") == 0
    machine.outcomes = {"ruff check": 1}
    assert machine.run("check") == 1
    assert len(machine.commands) == len(launcher.CHECKS)
    assert "Failed: ruff check." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("manager", "ending"),
    [("apt-get", "recommends libegl1 libgl1"), ("dnf", "-y libglvnd-egl libglvnd-glx"), ("pacman", "confirm libglvnd")],
)
def test_root_installs_only_what_is_missing(machine, manager, ending, capsys):
    machine.is_root, machine.programs, machine.lacks = True, {manager}, {"libEGL.so.1", "libGL.so.1", "Xvfb"}
    machine.run()
    assert machine.ran(manager)[-1].endswith(ending) and not machine.ran("sudo")
    assert "lacks" not in capsys.readouterr().err


def test_sudo_is_used_when_it_asks_no_password(machine):
    machine.programs, machine.lacks = {"apt-get", "sudo"}, {"Xvfb"}
    machine.outcomes = {"apt-get update": 100}
    machine.run("test")
    (install,) = machine.ran("apt-get install")
    assert install.startswith("sudo -n ") and install.endswith(" xvfb")


@pytest.mark.parametrize("refused", ["sudo -n true", "apt-get install"])
def test_where_it_cannot_install_it_prints_the_line_and_goes_on(machine, refused, capsys):
    machine.programs, machine.lacks, machine.outcomes = {"apt-get", "sudo"}, {"libGL.so.1"}, {refused: 1}
    assert machine.run() == 0 and machine.started
    assert "sudo apt-get update && sudo apt-get install -y --no-install-recommends libgl1\n" in capsys.readouterr().err


def test_without_ensurepip_it_prints_one_line_for_everything_and_stops(machine, capsys):
    machine.lacks = {"ensurepip", "libGL.so.1"}
    assert machine.run() == 1 and machine.commands == []
    assert f" python3.{sys.version_info.minor}-venv libgl1\n" in capsys.readouterr().err


def test_an_unknown_linux_is_told_what_is_missing(machine, capsys):
    machine.programs, machine.lacks = set(), {"libGL.so.1"}
    assert machine.run() == 0
    assert "libGL.so.1" in capsys.readouterr().err


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_other_systems_get_no_system_packages(machine, monkeypatch, platform):
    monkeypatch.setattr(sys, "platform", platform)
    machine.is_root, machine.lacks = True, {"libGL.so.1"}
    assert machine.run() == 0 and not machine.ran("apt-get")


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ([], False),
        (["share/glvnd/egl_vendor.d/50_mesa.json"], False),
        (["share/glvnd/egl_vendor.d/50_mesa.json", "lib/x86_64-linux-gnu/dri/iris_dri.so"], True),
        (["share/glvnd/egl_vendor.d/50_mesa.json", "lib64/libgallium-25.0.so"], True),
        (["share/glvnd/egl_vendor.d/10_nvidia.json"], True),
    ],
)
def test_any_whole_driver_counts(tmp_path, files, found):
    for name in files:
        (tmp_path / "usr" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "usr" / name).touch()
    assert linux.has_driver(tmp_path) == found


@pytest.mark.parametrize("windows", [True, launcher.WINDOWS], ids=["as a child", "as on this system"])
def test_the_exit_status_is_passed_on(windows):
    code = (
        f"import sys; from scripts import launcher; launcher.WINDOWS = {windows}; "
        "sys.exit(launcher.hand_over([sys.executable, '-c', 'raise SystemExit(7)']))"
    )
    assert subprocess.call([sys.executable, "-c", code], cwd=ROOT) == 7


def test_without_the_right_to_link_the_typing_mirror_is_a_fresh_copy(machine, monkeypatch):
    def refuse(*args, **options):
        raise OSError("A required privilege is not held by the client")

    monkeypatch.setattr(Path, "symlink_to", refuse)
    (module := machine.root / "engine" / "old.py").touch()
    link_typing(machine.root)
    module.rename(module.with_name("new.py"))
    link_typing(machine.root)
    assert [file.name for file in (machine.root / ".typing/tilewright/engine").iterdir()] == ["new.py"]
