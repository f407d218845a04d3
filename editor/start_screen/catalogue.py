"""The servers' lists, as they arrive. Each server is asked apart, so that one that stalls holds up no other."""

from functools import partial

from tilewright.engine.osrs.downloads.progress import Report
from tilewright.engine.osrs.downloads.servers import chosen_servers, list_server
from tilewright.engine.osrs.downloads.task import Task
from tilewright.engine.osrs.downloads.versions import Version, newest_first, recommended


class Catalogue:
    def __init__(self) -> None:
        self.versions: list[Version] = []
        self.recommended: Version | None = None
        self.problems: dict[str, str] = {}  # by server
        self.waiting: dict[str, Task[list[Version]]] = {}
        self._answered: set[str] = set()
        self._found: tuple[str, list[Version]] | None = None

    def ask(self) -> None:
        """Asks the servers that have not answered yet."""
        self.problems.clear()
        for server in chosen_servers():
            if server not in self._answered and server not in self.waiting:
                self.waiting[server] = Task(partial(_list, server))

    def follow(self) -> None:
        for server in [server for server, task in self.waiting.items() if task.done]:
            task = self.waiting.pop(server)
            if task.problem:
                self.problems[server] = task.problem
            else:
                self._answered.add(server)
                self.versions = newest_first([*self.versions, *(task.result or ())])
                self.recommended, self._found = recommended(self.versions), None

    def matching(self, search: str) -> list[Version]:
        if not self._found or self._found[0] != search:
            self._found = search, [version for version in self.versions if version.matches(search)]
        return self._found[1]


def _list(server: str, _: Report) -> list[Version]:
    return list_server(server)
