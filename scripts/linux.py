"""Finds the system packages that a bare Linux lacks, and installs them or says how to."""

import ctypes
import importlib
import importlib.util
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scripts.console import run_aside, say

# Each manager's commands, to run in order. The last one is given the package names.
MANAGERS = {
    "apt-get": ["apt-get update", "apt-get install -y --no-install-recommends"],
    "dnf": ["dnf install -y"],
    "pacman": ["pacman -S --needed --noconfirm"],
}


@dataclass(frozen=True)
class Need:
    name: str
    is_present: Callable[[], bool]
    packages: tuple[str, str, str]  # in the order of MANAGERS


def has_library(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def has_driver(root: Path = Path("/")) -> bool:
    """Whether there is any GL driver at all. Mesa's counts only with its back ends, which are packaged apart."""
    vendors = [file.name for top in ("usr/share", "etc") for file in root.glob(f"{top}/glvnd/egl_vendor.d/*.json")]
    if any("mesa" not in vendor for vendor in vendors):
        return True
    folders = [*root.glob("usr/lib*"), *root.glob("usr/lib/*-linux-*")]
    back_ends = (file for folder in folders for name in ("dri/*_dri.so", "libgallium*") for file in folder.glob(name))
    return bool(vendors) and any(back_ends)


def has_ensurepip() -> bool:
    importlib.invalidate_caches()  # it may have been installed a moment ago
    return importlib.util.find_spec("ensurepip") is not None


def library(name: str, apt: str, dnf: str, pacman: str) -> Need:
    return Need(name, lambda: has_library(name), (apt, dnf, pacman))


def program(name: str, apt: str, dnf: str, pacman: str) -> Need:
    return Need(name, lambda: shutil.which(name) is not None, (apt, dnf, pacman))


VENV = Need("ensurepip", has_ensurepip, (f"python3.{sys.version_info.minor}-venv", "python3-libs", "python"))
GRAPHICS = [
    library("libEGL.so.1", "libegl1", "libglvnd-egl", "libglvnd"),
    library("libGL.so.1", "libgl1", "libglvnd-glx", "libglvnd"),
    Need("a GL driver", has_driver, ("libegl-mesa0 libgl1-mesa-dri", "mesa-libEGL mesa-dri-drivers", "mesa")),
    # imgui-bundle links against these even when there is no display.
    library("libX11.so.6", "libx11-6", "libX11", "libx11"),
    library("libXext.so.6", "libxext6", "libXext", "libxext"),
    library("libstdc++.so.6", "libstdc++6", "libstdc++", "gcc-libs"),
]
TEST_TOOLS = [
    program("Xvfb", "xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb"),
    program("xauth", "xauth", "xorg-x11-xauth", "xorg-xauth"),
    program("xdotool", "xdotool", "xdotool", "xdotool"),
    program("glslangValidator", "glslang-tools", "glslang", "glslang"),
    program("git", "git", "git", "git"),
]


def is_root() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def has_free_sudo() -> bool:
    return bool(shutil.which("sudo")) and subprocess.call(["sudo", "-n", "true"], stderr=subprocess.DEVNULL) == 0


def install_commands(manager: str, needs: list[Need]) -> list[str]:
    column = list(MANAGERS).index(manager)
    *preparation, install = MANAGERS[manager]
    return [*preparation, " ".join([install, *dict.fromkeys(need.packages[column] for need in needs)])]


def provide(needs: list[Need]) -> list[Need]:
    """Installs what is missing where that takes no password, or else prints how. Returns what is still missing."""
    if not (missing := _missing(needs)):
        return []
    manager = next(filter(shutil.which, MANAGERS), None)
    if manager is None:
        say(f"Could not find {_names(missing)}. Install that with your system's package manager.")
        return missing
    if is_root() or has_free_sudo():
        say(f"Installing {_names(missing)}.")
        prefix = [*([] if is_root() else ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive"]
        # An update fails when any one source is down, and the install may still work: judge by the result.
        for command in install_commands(manager, missing):
            run_aside([*prefix, *command.split()])
        missing = _missing(missing)
    if missing:
        line = " && ".join(("" if is_root() else "sudo ") + command for command in install_commands(manager, missing))
        say(f"This machine lacks {_names(missing)}. To install, run:\n    {line}")
    return missing


def _missing(needs: list[Need]) -> list[Need]:
    return [need for need in needs if not need.is_present()]


def _names(needs: list[Need]) -> str:
    return ", ".join(need.name for need in needs)
