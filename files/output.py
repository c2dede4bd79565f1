"""Output that is checked before the work, appears whole or not at all, and once finished is never thrown away.

Every file that we write for the user goes through here, and none replaces another until it has been read back.
"""

import itertools
import os
import secrets
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ..basics.errors import AvaError

_SHARING_VIOLATION = 32  # Windows' error number.

# Reads a file, and tells whether it is all there.
Reader = Callable[[Path], bool]


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into ours."""
    try:
        yield
    except OSError as error:
        raise AvaError(
            f"Cannot write to '{path}': {error.strerror or error}. Choose a writable folder with free space."
        ) from error


def draft_of(path: Path) -> Path:
    """A hidden sibling. We name it ourselves, since on Windows `tempfile` retries a denied folder for hours."""
    return path.with_name(f".ava-partial-{secrets.token_hex(3)}-{path.name}")


def nearest_folder(path: Path) -> Path:
    """The first above an absolute path that exists. The drive itself may not."""
    return next((folder for folder in path.parents if folder.exists()), Path(path.anchor))


def set_aside(draft: Path, wanted: Path) -> Path:
    """Give finished work the wanted name or, if that is taken, one with a number. Returns where the work now is."""
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in itertools.count(2))
    try:
        return draft.rename(next(path for path in itertools.chain([wanted], numbered) if not os.path.lexists(path)))
    except OSError:
        return draft


def check_folder(folder: Path) -> None:
    """Refuse, before any long work and without creating it, a folder that cannot take a file."""
    with writing(folder):
        _try_creating(folder / "file")


def check_output(path: Path, *inputs: Path) -> None:
    """Refuse an output path that cannot be written or replaced, or is one of `inputs`."""
    with writing(path):
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise AvaError(f"'{path}' is also the input. Choose another output file, or pass --overwrite.")
        check_replaceable(path)
        _try_creating(path)


def check_replaceable(path: Path) -> None:
    """Refuse if what is at `path` now cannot give way to a new file."""
    if path.is_dir():
        raise AvaError(f"'{path}' is a folder. Give the name of a file to write.")
    if os.name != "nt" or not path.exists():
        return
    if not os.access(path, os.W_OK):
        raise AvaError(f"'{path}' is read-only. Clear that in its properties, or choose another name.")
    try:
        # This changes nothing, but needs the same right as replacing does.
        path.rename(path)
    except PermissionError as error:
        if getattr(error, "winerror", None) != _SHARING_VIOLATION:
            raise
        raise AvaError(f"'{path}' is open in another program. Close it there, or choose another name.") from error


def _try_creating(path: Path) -> None:
    """Make the file and its missing folders under a hidden name, and remove them again."""
    path = Path(os.path.realpath(path.parent), path.name)
    folder = nearest_folder(path)
    first, *rest = path.relative_to(folder).parts
    top = draft_of(folder / first)
    if not rest:
        top.touch()
        top.unlink()
        return
    top.mkdir()
    try:
        top.joinpath(*rest).parent.mkdir(parents=True, exist_ok=True)
        top.joinpath(*rest).touch()
    finally:
        shutil.rmtree(top)


def write_whole(path: Path, contents: bytes) -> None:
    with held_back(path, contents):
        pass


@contextmanager
def held_back(path: Path, contents: bytes) -> Iterator[None]:
    """Write the file now, and move it into place only if the block succeeds: for outputs that belong together."""

    def is_whole(draft: Path) -> bool:
        return draft.read_bytes() == contents

    with whole_file(path, is_whole) as draft:
        draft.write_bytes(contents)
        read_back(draft, path, is_whole)
        yield


@contextmanager
def whole_file(path: Path, is_whole: Reader) -> Iterator[Path]:
    """Yield a hidden sibling of `path` for another program to write. It moves into place once it has been read back.

    A sibling keeps the move atomic, and keeps a .blend's relative paths right.
    """
    draft = draft_of(path)
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            read_back(draft, path, is_whole)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
    try:
        _move({path: draft})
    except AvaError as error:
        if not draft.exists():
            raise
        raise AvaError(f"{error} The finished file is kept as '{set_aside(draft, path)}'.") from error


def put_in_place(drafts: Mapping[Path, Path], is_whole: Reader) -> None:
    """Move each path's draft, which must be on its drive, to it. None moves until all have been read back."""
    for path, draft in drafts.items():
        read_back(draft, path, is_whole)
    _move(drafts)


def read_back(draft: Path, path: Path, is_whole: Reader) -> None:
    """Refuse and delete a draft of `path` that did not reach the drive whole."""
    with writing(path):
        # Some drives admit only now that they are full.
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if not is_whole(draft):
            draft.unlink()
            raise AvaError(
                f"'{path}' could not be written whole, so nothing was replaced. Choose a drive with free space."
            )


def _move(drafts: Mapping[Path, Path]) -> None:
    for path in drafts:
        with writing(path):
            check_replaceable(path)
    for path, draft in drafts.items():
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_file() and draft.stat().st_mode != path.stat().st_mode:
                # A private file stays private.
                shutil.copymode(path, draft)
            draft.replace(path)
