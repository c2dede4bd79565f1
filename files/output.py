"""Output that appears whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..basics.errors import AvaError


def _unwritable(path: Path, error: OSError) -> AvaError:
    return AvaError(f"Cannot write to '{path}': {error.strerror or error}. Choose a writable folder with free space.")


def check_folder(folder: Path) -> None:
    """Refuse, before any long work and without creating it, a folder that cannot take a file."""
    try:
        nearest = next(path for path in (folder.absolute(), *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise _unwritable(folder, error) from error


def check_output(path: Path, *inputs: Path) -> None:
    """Refuse an output path that is a folder, cannot be written, or is one of `inputs`."""
    if path.is_dir():
        raise AvaError(f"'{path}' is a folder. Give the name of a file to write.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise AvaError(f"'{path}' is also the input. Choose another output file, or pass --overwrite.")
    check_folder(path.parent)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a hidden sibling of `path` to write, and move it into place only if the block succeeds.

    A sibling keeps the move atomic, and keeps a .blend's relative paths right.
    """
    draft = path.with_name(f".ava-partial-{os.getpid()}-{path.name}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unwritable(path, error) from error
