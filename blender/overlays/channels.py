"""A channel's style on a scene: saving it, loading it, and checking its files."""

from pathlib import Path
from typing import Any

from ...basics.errors import AvaError
from ...presentation.overlays import channel as channel_files
from ...presentation.overlays.channel import Channel
from ...presentation.overlays.styles import PALETTE, rgb_of, styled
from ..data.scratch import scratch_data
from . import font
from .properties import colour_property, look_of, own_channel


def save_style(scene: Any, path: Path) -> None:
    check(channel := own_channel(scene.ava_overlays))
    channel_files.write(path, channel)


def load_style(scene: Any, path: Path) -> None:
    for name, value in settings_in(scene, path).items():
        setattr(scene.ava_overlays, name, value)


def settings_in(scene: Any, path: Path) -> dict[str, Any]:
    """For `scene.ava_overlays`. A colour that the file leaves out is that of the overlays' style."""
    check(channel := channel_files.read(path))
    style = styled(look_of(scene).style, channel.palette)
    colours = {colour_property(name): rgb_of(style.hex_of(name)) for name in PALETTE}
    return colours | {"font": channel.font, "logo": channel.logo, "use_channel": True}


def check(channel: Channel) -> None:
    """Raises AvaError unless Blender can read its font and its logo."""
    if channel.font and not font.can_read(channel.font):
        raise AvaError(f"The style's font '{channel.font}' is missing or is no font. Choose a TTF, OTF or WOFF2 file.")
    if channel.logo:
        logo_size(channel.logo)


def logo_size(path: str) -> tuple[int, int]:
    with scratch_data() as scratch:
        image: Any = scratch.images.new("Logo", 1, 1)
        image.source, image.filepath = "FILE", path
        width, height = image.size if Path(path).is_file() else (0, 0)
    if not width:
        raise AvaError(f"The style's logo '{path}' is missing or is no picture. Choose a PNG or JPEG file.")
    return width, height
