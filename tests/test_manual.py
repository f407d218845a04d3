"""The manual's links lead somewhere, the reference is complete, and the samples about it and about entities run."""

import re
import runpy
import shutil
import sys
from importlib import import_module
from pathlib import Path
from unittest import mock

import pytest

from support.commands import run  # noqa: F401
from support.village import village_folder  # noqa: F401
from tilewright.engine.ecs.saving import Declared

# ruff: noqa: F811
ROOT = Path(__file__).parents[1]
with mock.patch.object(sys, "path", [*sys.path, str(ROOT)]):
    api_reference = import_module("scripts.api_reference")
REMEDY = "Run: python -m scripts.api_reference"


def name_in(signature):
    return re.match(r"\w+", signature)[0]


def listed():
    """By heading, the names that the page has."""
    parts = re.split(r"^(#+ .*)$", api_reference.PAGE.read_text("utf-8").partition(api_reference.MARK)[2], flags=re.M)
    return {head: re.findall(r"^\| `(\w+)", body, re.M) for head, body in zip(parts[1::2], parts[2::2], strict=True)}


def samples(page):
    return re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    readme, pages = ROOT.resolve() / "README.md", set(ROOT.resolve().glob("docs/*.md"))
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in (readme, *pages)
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []
    assert pages <= {target for target, _ in links(readme)}


def test_the_reference_has_every_export_and_member_with_words_and_types():
    page = listed()
    for module in api_reference.MODULES:
        assert page[f"## {module}"] == import_module(module).__all__, REMEDY
    for heading, rows in api_reference.sections():
        assert page.get(heading) == [name_in(row.signature) for row in rows], REMEDY
        assert [row.signature for row in rows if not row.text] == [], "Give these docstrings."
    for package in ("engine", "editor", "systems"):
        assert (ROOT / package / "py.typed").exists()


def test_examples_and_samples_use_only_what_the_reference_lists():
    page = listed()
    sources = [file.read_text("utf-8") for file in (ROOT / "examples").glob("*.py")]
    source = "\n".join(sources + samples("api.md") + samples("entities.md"))
    worlds = [name for heading, names in page.items() if heading.startswith("### World") for name in names]
    for owner, names in (("world|level", worlds), ("(?<!pyglet.)app", page["### App"]), ("job", page["### Export"])):
        assert set(re.findall(rf"\b(?:{owner})\.(\w+)", source)) <= set(names)
    assert set(re.findall(r"from (tilewright\S*) import", source)) <= set(api_reference.MODULES)


@pytest.fixture
def beside_a_village(village_folder, run, tmp_path, monkeypatch):
    shutil.copytree(village_folder, tmp_path / "village")
    monkeypatch.setattr(Declared, "classes", {})


@pytest.mark.usefixtures("beside_a_village")
def test_the_samples_about_entities_run_one_after_another(tmp_path):
    (tmp_path / "page.py").write_text("\n".join(samples("entities.md")), "utf-8")
    assert runpy.run_path("page.py")["world"].closed


@pytest.mark.usefixtures("beside_a_village")
def test_each_sample_of_the_reference_runs_alone(run, tmp_path):
    *scripts, plugin = samples("api.md")
    for script in scripts:
        exec(compile(script, "api.md", "exec"), {})
    (tmp_path / "sample.py").write_text(plugin, "utf-8")
    common = "village", "--at", 12850, "--radius", 0, "--plugin", "sample.py"
    assert run("export", *common, "-o", "a.count").status == 0 and int(Path("a.count").read_text()) > 100
    assert "An oak grows here." in run("check", *common).out
    assert run("render", *common, "-o", "a.png", "--size", "32x32").status == 0
