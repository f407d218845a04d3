"""Writes the tables in docs/keys.md from the editor's registries: `python -m scripts.key_table`."""

from pathlib import Path

from tilewright.editor import builtin
from tilewright.editor.app import App
from tilewright.editor.commands import CAMERA, TOOLS, Command, all_commands

PAGE = Path(__file__).parent.parent / "docs" / "keys.md"
MARK = "<!-- `python -m scripts.key_table` writes the rest of this page. -->\n"
KINDS = {"osrs": "OSRS", "blocks": "block map"}
FIRST = (CAMERA, TOOLS, "File", "Edit", "View")


def tables() -> str:
    builtin.register(app := App())
    groups: dict[str, dict[str, list[Command]]] = {name: {} for name in FIRST}
    for command in all_commands(app):
        if command.defaults:
            tool = f", with {command.only_with.name} in hand" if command.only_with else ""
            group = groups.setdefault(command.group.partition("/")[0], {})
            group.setdefault(command.name.rstrip(".") + tool, []).append(command)
    lines = []
    for title, rows in groups.items():
        lines += ["", f"### {title}", "", _row(["command", *KINDS.values()]), "|---" * (len(KINDS) + 1) + "|"]
        lines += [_row([name, *(_keys(commands, kind) for kind in KINDS)]) for name, commands in rows.items()]
    return "\n".join(lines) + "\n"


def page() -> str:
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + tables()


def _keys(commands: list[Command], kind: str) -> str:
    return ", ".join(f"`{key}`" for command in commands if command.serves(kind) for key in command.defaults)


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
