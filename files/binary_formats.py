"""Binary files that people take for recordings or tables, and what to export from each."""

from pathlib import Path
from typing import NamedTuple


class BinaryFormat(NamedTuple):
    name: str
    export: str  # How to get a table from it.
    suffixes: str = ""
    signature: bytes | None = None  # What it starts with, whatever it is called.


_SAVE_SHEET = "Save the sheet as CSV."
_WRITE_CSV = "Write its columns to a CSV file."
_FORMATS = (
    BinaryFormat(
        "a C3D motion capture file",
        "Export its markers as TRC or CSV, from the program that recorded it or from a viewer such as Mokka.",
        ".c3d",
        b"\x02\x50",
    ),
    BinaryFormat("an OptiTrack take", "In Motive, use Export Tracking Data and choose CSV.", ".tak"),
    BinaryFormat("a Vicon camera file", "In Nexus or Tracker, export its trajectories or objects as CSV.", ".x2d"),
    BinaryFormat("a Qualisys measurement", "In Qualisys Track Manager, export its markers as TRC.", ".qtm"),
    BinaryFormat("a Tracker project", "In Tracker, use File > Export > Data File.", ".trz"),
    BinaryFormat("an Excel workbook", _SAVE_SHEET, ".xlsx .xlsm .xlsb .xls"),
    BinaryFormat("a spreadsheet", _SAVE_SHEET, ".ods .numbers"),
    BinaryFormat("an older Microsoft Office file", _SAVE_SHEET, signature=b"\xd0\xcf\x11\xe0"),
    BinaryFormat("a MATLAB file", _WRITE_CSV, ".mat", b"MATLAB 5"),
    BinaryFormat("an HDF5 file", _WRITE_CSV, ".h5 .hdf5", b"\x89HDF"),
    BinaryFormat("a NumPy array", _WRITE_CSV, ".npy .npz", b"\x93NUMPY"),
    BinaryFormat("a Parquet table", _WRITE_CSV, ".parquet", b"PAR1"),
    BinaryFormat("an SQLite database", _WRITE_CSV, signature=b"SQLite format"),
    BinaryFormat("a ROS recording", "Export the topic as CSV.", ".bag .mcap", b"#ROSBAG"),
    BinaryFormat("a 3D scene", "Import it with Blender, and use Add Stimulus on its objects.", ".fbx .glb .abc .blend"),
    BinaryFormat("a video", "Track it, as in Tracker, and export the track as CSV.", ".mp4 .mov .avi .mkv"),
    BinaryFormat("a gzip archive", "Unpack it first.", ".gz", b"\x1f\x8b"),
    BinaryFormat("a zip archive or a workbook", "Unpack it, or save the sheet as CSV.", ".zip", b"PK\x03\x04"),
)
_UNKNOWN = BinaryFormat(
    "not text in UTF-8, UTF-16 or Windows-1252", "Export it as CSV from the program that made it, in UTF-8."
)


def binary_format(path: Path, data: bytes) -> BinaryFormat:
    """Of a file that is no text."""
    by_name = (one for one in _FORMATS if path.suffix.lower() in one.suffixes.split())
    by_content = (one for one in _FORMATS if one.signature and data.startswith(one.signature))
    return next(by_name, None) or next(by_content, _UNKNOWN)
