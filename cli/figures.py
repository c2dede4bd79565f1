"""Plots as the contents of a file."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DOTS_PER_INCH = 110


def encoded(figure: "Figure", path: Path) -> bytes:
    """In the format that the path names."""
    contents = io.BytesIO()
    figure.savefig(contents, format=path.suffix[1:].lower(), dpi=_DOTS_PER_INCH)
    return contents.getvalue()
