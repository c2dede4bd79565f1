"""Makes a video picture by picture, so that there is progress to show and a moment to cancel."""

import shutil
import sys
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any

from bpy.types import Scene

from ...basics.progress import Work
from ...files.output import read_back, writing
from ...files.png import is_whole_png
from . import output
from .changes import Changes
from .encoding import encode
from .pictures import check_room, picture_folder
from .renderer import interrupts_held
from .soundtrack import mix_soundtrack

# The fraction done when the pictures are.
_RENDERED = 0.97
_MOST_BYTES_PER_PIXEL = 4


class Delivery:
    def __init__(self, path: Path, numbers: Collection[int], transparent: bool = False) -> None:
        """Raises AvaError if pictures of those numbers could not be written there."""
        output.check_path(path, transparent)
        self._path, self._numbers, self._is_video = path, list(numbers), path.suffix.lower() == output.VIDEO_SUFFIX
        self._notes: list[str] = []
        if not self._is_video:
            output.check_sequence(path, numbers)

    def tell(self, note: str | None) -> None:
        """At once, and again in the summary."""
        if note:
            self._notes.append(note)
            print(note, file=sys.stderr, flush=True)

    def set_format(self, changes: Changes, scene: Any, size: tuple[int, int] | None) -> None:
        render, image = scene.render, scene.render.image_settings
        asked = size or size_of(scene)
        width, height = (max(side + side % 2 * self._is_video, 4) for side in asked)
        changes.set(
            render, resolution_x=width, resolution_y=height, resolution_percentage=100, use_crop_to_border=False
        )
        if (width, height) != asked:
            self.tell(f"MP4 needs even sides, so the size is {width}x{height}.")
        # A change of format resets these.
        changes.keep(image, "color_depth", "color_mode", "file_format")
        if hasattr(image, "media_type"):
            changes.set(image, media_type="IMAGE")
        changes.set(render, use_multiview=False, use_file_extension=True)
        changes.keep(render, "filepath")
        if not render.use_stamp:
            # Blender would write the path of the .blend file into every picture.
            changes.set(render, use_stamp_filename=False)
        image.file_format, image.color_depth = "PNG", "8"
        image.color_mode = "RGBA" if render.film_transparent else "RGB"

    def film(
        self,
        scene: Scene,
        shoot: Callable[[int, Path], None],
        has_sound: bool,
        repeats: Mapping[int, int] | None = None,
    ) -> Work[str]:
        """`shoot` writes the picture of a number, unless it `repeats` that of an earlier one. Returns a summary."""
        path, numbers, repeats = self._path, self._numbers, repeats or {}
        # A repeat takes no time, so it is no progress.
        shot, to_shoot = 0, len(numbers) - len(repeats)
        with picture_folder(path) as folder:
            pictures = {number: folder / f"{number:04}.png" for number in numbers}
            for number, picture in pictures.items():
                yield _RENDERED * shot / to_shoot
                # Blender can crash when the drive fills up under a picture.
                check_room(folder, scene.render.resolution_x * scene.render.resolution_y * _MOST_BYTES_PER_PIXEL)
                if number in repeats:
                    with writing(path):
                        shutil.copyfile(pictures[repeats[number]], picture)
                else:
                    with interrupts_held():
                        shoot(number, picture)
                    shot += 1
                read_back(picture, path, is_whole_png)
                if number == numbers[0] and len(numbers) > 1:
                    # The first picture tells whether the rest can be written.
                    check_room(folder, picture.stat().st_size * (len(numbers) - 1))
                    if self._is_video:
                        encode([picture], scene).unlink()
            yield _RENDERED
            if self._is_video:
                output.write_video(
                    pictures, path, scene, mix_soundtrack(scene, folder, numbers[0]) if has_sound else None
                )
            else:
                output.write_sequence(pictures, path)
        first, last = output.numbered(path, numbers[0]), output.numbered(path, numbers[-1])
        written = path if self._is_video else f"{first} to {last.name}"
        return " ".join([f"Wrote {written}" + "." * bool(self._notes), *self._notes])


def size_of(scene: Scene) -> tuple[int, int]:
    render, share = scene.render, scene.render.resolution_percentage
    return render.resolution_x * share // 100, render.resolution_y * share // 100
