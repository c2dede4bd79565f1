"""Tells a whole PNG file from a damaged one. Blender writes the second without a word, and can crash on reading it."""

import struct
import zlib
from pathlib import Path

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
# A chunk is its length, its kind, its data, and the checksum of those two.
_CHUNK_HEADER = struct.Struct(">I4s")
_CHUNK_CHECKSUM = struct.Struct(">I")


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
