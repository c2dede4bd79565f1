"""Turns a folder of rendered pictures into the output, which appears whole or not at all."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from bpy.types import Scene

from ...basics.errors import AvaError
from ...files.output import check_output, check_replaceable, put_in_place, whole_file, writing
from ...files.png import is_whole_png
from .encoding import check_encoder, encode, length_of
from .soundtrack import Soundtrack

VIDEO_SUFFIX = ".mp4"
PICTURES_SUFFIX = ".png"


def check_path(path: Path, transparent: bool) -> None:
    suffix = path.suffix.lower()
    if suffix not in (VIDEO_SUFFIX, PICTURES_SUFFIX):
        raise AvaError(
            f"'{path}' names no format. End it in {VIDEO_SUFFIX} for a video, "
            f"or in {PICTURES_SUFFIX} for an image sequence."
        )
    if transparent and suffix == VIDEO_SUFFIX:
        raise AvaError(f"An MP4 has no alpha channel. For overlays alone, end the name in {PICTURES_SUFFIX}.")
    if suffix == VIDEO_SUFFIX:
        check_encoder()
        check_output(path)


def check_sequence(path: Path, numbers: Collection[int]) -> None:
    check_output(numbered(path, max(numbers)))
    with writing(path):
        for number in numbers:
            check_replaceable(numbered(path, number))


def numbered(path: Path, number: int) -> Path:
    """The last run of # in the name becomes the number. With none, four digits are appended."""
    before, run, after = re.fullmatch(r"(.*?)(#*)([^#]*)", path.stem, re.DOTALL).groups()  # type: ignore[union-attr]
    return path.with_name(
        f"{before}{number:0{len(run)}}{after}{path.suffix}" if run else f"{after}_{number:04}{path.suffix}"
    )


def write_sequence(pictures: Mapping[int, Path], path: Path) -> None:
    """The pictures must be on the same drive as `path`, so that this only renames."""
    put_in_place({numbered(path, number): picture for number, picture in pictures.items()}, is_whole_png)


def write_video(pictures: Mapping[int, Path], path: Path, like: Scene, soundtrack: Soundtrack | None) -> None:
    video = encode(list(pictures.values()), like, soundtrack)
    with whole_file(path, lambda draft: length_of(draft) == len(pictures)) as draft:
        video.replace(draft)
