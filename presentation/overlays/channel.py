"""A channel's style: its palette, font and logo, and the TOML file that keeps them."""

import re
from dataclasses import dataclass
from pathlib import Path

import tomli_w

from ...basics.errors import AvaError
from ...files.formats import FORMATS, upgraded
from ...files.output import check_output, write_whole
from ...files.text_files import read_text
from ...files.toml_files import known_keys, parsed, text_in
from .styles import PALETTE, Palette

_LARGEST_FILE_BYTES = 100_000
_HEX = re.compile("#?([0-9a-f]{6}|[0-9a-f]{3})")
_FILES = ("font", "logo")


@dataclass(frozen=True)
class Channel:
    palette: Palette = ()
    font: str = ""  # A whole path, or nothing.
    logo: str = ""


def read(path: Path) -> Channel:
    text = read_text(path, _LARGEST_FILE_BYTES, "Choose a style, which is a .toml file in UTF-8.")
    data = parsed(text, path)
    if "settings" in data:
        raise AvaError(f"'{path.name}' is an agent's preset. Choose a file that Save Style wrote.")
    data = upgraded("style", data, path.name)
    try:
        known_keys(data, ("format", *_FILES, "colours"), "the style")
        colours = known_keys(data.get("colours", {}), PALETTE, "[colours]")
        palette = tuple((name, _colour(name, colours[name])) for name in PALETTE if name in colours)
        # A style that was written on Windows is read anywhere.
        files = (text_in(data, key).strip().replace("\\", "/") for key in _FILES)
        return Channel(palette, *(name and str(path.absolute().parent / name) for name in files))
    except AvaError as error:
        raise AvaError(f"In '{path.name}': {error}") from error


def write(path: Path, channel: Channel) -> None:
    """A font or a logo in the file's folder is named from there, so that the folder can be handed on."""
    folder, files = path.absolute().parent, {key: Path(name) for key in _FILES if (name := getattr(channel, key))}
    check_output(path, *files.values())
    named = {
        key: (one.relative_to(folder) if one.is_relative_to(folder) else one).as_posix() for key, one in files.items()
    }
    colours = {name: f"#{colour}" for name, colour in channel.palette}
    write_whole(path, tomli_w.dumps({"format": FORMATS["style"], **named, "colours": colours}).encode())


def _colour(name: str, value: object) -> str:
    if not (isinstance(value, str) and (match := _HEX.fullmatch(value.strip().lower()))):
        raise AvaError(f"the colour '{name}' is {value!r}. Write it as on the web, in quotes: \"#ffc53d\".")
    return "".join(digit * (6 // len(match[1])) for digit in match[1])
