"""Writing files so that a failure loses nothing."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_FULL = errno.ENOSPC, errno.EDQUOT, errno.EFBIG
_DESCRIPTORS = "/proc/self/fd"


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a file that replaces `path` only if the block ends without an error."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:50]}.{secrets.token_hex(4)}.tmp"
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe cannot be replaced
            with open(path, "wb") as stream:
                yield stream
            return
        with _drafting(draft) as unfinished:
            if target.exists():
                os.fchmod(unfinished.fileno(), target.stat().st_mode & 0o7777)
            yield unfinished
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft) or (error.filename is None and error.errno in _FULL):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _drafting(draft: Path) -> Iterator[BinaryIO]:
    """A new file. Where the system allows, it has no name until it is whole, so even SIGKILL leaves nothing."""
    try:
        os.stat(_DESCRIPTORS)
        descriptor = os.open(draft.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    except (AttributeError, OSError):
        descriptor = None
    with open(draft, "xb") if descriptor is None else open(descriptor, "wb") as stream:
        yield stream
        if descriptor is not None:
            stream.flush()
            # Python follows the link only when it is given a descriptor, which an absolute path leaves unused.
            os.link(f"{_DESCRIPTORS}/{descriptor}", draft, src_dir_fd=descriptor)
