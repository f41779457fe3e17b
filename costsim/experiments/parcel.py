"""A user's miner file, with the neighbours that it imports, packed for a computer that lacks them."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Parcel:
    """`files` holds each file's content by its path from `folder`, where `main` is."""

    folder: str
    main: str
    files: dict[str, bytes]

    @classmethod
    def pack(cls, file: Path) -> "Parcel":
        file = file.resolve()
        paths = sorted({file, *_modules_in(file.parent).values()})
        files = {path.relative_to(file.parent).as_posix(): path.read_bytes() for path in paths}
        return cls(str(file.parent), file.name, files)

    @contextmanager
    def unpacked(self) -> Iterator[Path]:
        """The main file in a folder of its own. Its modules are forgotten after, so that none goes stale."""
        with tempfile.TemporaryDirectory(prefix="costsim-") as temporary:
            folder = Path(temporary).resolve()
            for name, content in self.files.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            try:
                yield folder / self.main
            finally:
                packages = {name.partition(".")[0] for name in _modules_in(folder)}
                for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
                    del sys.modules[name]


def _modules_in(folder: Path) -> dict[str, Path]:
    """The loaded modules that were found through `folder`, and not through an environment inside it."""
    found = {}
    for name, module in list(sys.modules.items()):
        file, stem = getattr(module, "__dict__", {}).get("__file__"), folder.joinpath(*name.split("."))
        if name.partition(".")[0] != "costsim" and file in (f"{stem}.py", str(stem / "__init__.py")):
            found[name] = Path(file)
    return found
