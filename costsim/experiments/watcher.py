"""How an experiment tells of its progress."""


class Watcher:
    """Override what you want to hear of. Every call is made on the thread that started the experiment."""

    def planned(self, runs: int, reused: int, executions: int) -> None:
        """Of `runs`, `reused` were kept from before; the others take `executions` of a miner."""

    def advanced(self, execution: int, title: str, stage: str, uops: int) -> None:
        """An execution is `compiling` or `simulating`."""

    def finished(self, execution: int, title: str, error: str | None) -> None:
        """An execution has ended."""

    def note(self, text: str) -> None:
        """Something that the user may want to know."""
