"""Makes a PNG file, and tells a whole one from a damaged one, which Blender writes without a word and can crash on."""

import struct
import zlib
from pathlib import Path

from ..basics.arrays import Ints

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# A chunk is its length, its kind, its data, and the checksum of those two.
_CHUNK_HEADER = struct.Struct(">I4s")
_CHUNK_CHECKSUM = struct.Struct(">I")
# The width and height, and then: 8 bits, in RGB, deflated, with the usual filters, not interlaced.
_IMAGE_HEADER = struct.Struct(">II5B")
_RGB_BYTES = (8, 2, 0, 0, 0)


def as_png(pixels: Ints) -> bytes:
    """Of (height, width, 3) bytes, from the top left."""
    height, width, _ = pixels.shape
    lines = b"".join(b"\0" + line.tobytes() for line in pixels)
    chunks = {b"IHDR": _IMAGE_HEADER.pack(width, height, *_RGB_BYTES), b"IDAT": zlib.compress(lines), b"IEND": b""}
    return _SIGNATURE + b"".join(
        _CHUNK_HEADER.pack(len(data), kind) + data + _CHUNK_CHECKSUM.pack(zlib.crc32(kind + data))
        for kind, data in chunks.items()
    )


def is_whole_png(path: Path) -> bool:
    with path.open("rb") as file:
        if file.read(len(_SIGNATURE)) != _SIGNATURE:
            return False
        while len(head := file.read(_CHUNK_HEADER.size)) == _CHUNK_HEADER.size:
            length, kind = _CHUNK_HEADER.unpack(head)
            if _CHUNK_CHECKSUM.pack(zlib.crc32(kind + file.read(length))) != file.read(_CHUNK_CHECKSUM.size):
                return False
            if kind == b"IEND":
                return True
    return False
