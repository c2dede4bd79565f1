"""The files that sounds come from."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from os import stat
from pathlib import Path
from typing import Any

import bpy

from ...basics.errors import AvaError


def version_of(sound: Any) -> tuple[object, ...]:
    """It differs once the sound does, even if only its file was written again."""
    path, packed = _path_of(sound), sound.packed_file
    # A sound that is packed again may keep its size and its address, so its file counts even then.
    version = sound.session_uid, sound.use_mono, path, packed and (packed.as_pointer(), packed.size)
    try:
        status = stat(path)
    except OSError as error:
        return *version, error.errno
    return *version, status.st_mtime_ns, status.st_size


@contextmanager
def file_of(sound: Any) -> Iterator[Path]:
    """A packed sound is written out meanwhile."""
    path = Path(_path_of(sound))
    if sound.packed_file:
        with tempfile.TemporaryDirectory() as folder:
            unpacked = Path(folder) / f"packed{path.suffix}"
            unpacked.write_bytes(sound.packed_file.data)
            yield unpacked
    elif path.is_file():
        yield path
    else:
        raise AvaError(f"The file of the sound '{sound.name}' is missing: {path}.")


def _path_of(sound: Any) -> str:
    return bpy.path.abspath(sound.filepath, library=sound.library)
