"""The folder in which pictures wait until all are rendered. A failure leaves it to the user."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...basics.errors import AvaError
from ...files.output import draft_of, nearest_folder, set_aside, writing


@contextmanager
def picture_folder(output: Path) -> Iterator[Path]:
    """A hidden folder on the output's drive, so that finishing is only a rename."""
    with writing(output):
        folder = draft_of(nearest_folder(output) / "frames")
        folder.mkdir()
    try:
        yield folder
    except Exception as error:
        if folder.is_dir() and any(folder.iterdir()):
            kept = set_aside(folder, folder.with_name(f"{output.stem}-frames"))
            note = f"The finished frames are kept in '{kept}'."
            if isinstance(error, AvaError):
                raise AvaError(f"{error} {note}") from error
            error.add_note(note)
        else:
            _remove(folder)
        raise
    except BaseException:
        # The user cancelled.
        _remove(folder)
        raise
    _remove(folder)


def check_room(folder: Path, needed: int) -> None:
    """Refuse if the drive cannot take so many bytes."""
    with writing(folder):
        space = shutil.disk_usage(folder)
    # Some network drives know nothing of their space, and give 0 for all of it.
    if space.total and space.free < needed:
        raise AvaError(
            f"The render needs another {needed / 1e6:,.1f} MB, and the drive has {space.free / 1e6:,.1f} MB free. "
            "Free some space, or choose another drive."
        )


def _remove(folder: Path) -> None:
    # A virus scanner that holds a picture open must not turn a finished video into a failure.
    shutil.rmtree(folder, ignore_errors=True)
