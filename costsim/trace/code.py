"""Generated Python, held as a tree so that lines can be added to any branch and unused ones dropped."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

_VARIABLE = re.compile(r"\b\w+_[biusfpr]\b(?!\()")


@dataclass
class Line:
    text: str
    target: str | None = None  # the variable it assigns, if that is all it does


@dataclass
class Block:
    header: str | None = None  # None for lines that are not indented further
    body: list["Line | Block"] = field(default_factory=list)

    def add(self, text: str) -> None:
        self.body.append(Line(text))

    def assign(self, target: str, expression: str) -> None:
        self.body.append(Line(f"{target} = {expression}", target))

    def open(self, header: str | None = None) -> "Block":
        block = Block(header)
        self.body.append(block)
        return block

    def depth(self) -> int:
        return bool(self.header) + max((part.depth() for part in self.body if isinstance(part, Block)), default=0)

    def render(self) -> str:
        return "\n".join(self._lines(self._needed(), "")) + "\n"

    def _walk(self) -> Iterator[Line]:
        yield Line(self.header or "")
        for part in self.body:
            yield from part._walk() if isinstance(part, Block) else [part]

    def _needed(self) -> set[str]:
        """The variables that some effect depends on."""
        reads: dict[str | None, list[str]] = defaultdict(list)
        for line in self._walk():
            reads[line.target] += _VARIABLE.findall(line.text)
        needed: set[str] = set()
        waiting = reads[None]
        while waiting:
            name = waiting.pop()
            if name not in needed:
                needed.add(name)
                waiting += reads[name]
        return needed

    def _lines(self, needed: set[str], indent: str) -> list[str]:
        inner = indent + "    " if self.header else indent
        lines = []
        for part in self.body:
            if isinstance(part, Block):
                lines += part._lines(needed, inner)
            elif part.target is None or part.target in needed:
                lines.append(inner + part.text)
        if not self.header or (not lines and self.header == "else:"):
            return lines
        return [indent + self.header, *(lines or [inner + "pass"])]
