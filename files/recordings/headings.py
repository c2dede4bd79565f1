"""What the headings of a recording's columns mean."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..rows import split_unit
from .options import AXES


def _spellings(sizes: dict[str, float]) -> dict[str, float]:
    return {name: size for names, size in sizes.items() for name in names.split()}


METRES = _spellings({
    "m metre metres meter meters": 1.0,
    "cm centimetre centimetres centimeter centimeters": 0.01,
    "mm millimetre millimetres millimeter millimeters": 0.001,
    "km kilometre kilometres kilometer kilometers": 1000.0,
    "in inch inches": 0.0254,
    "ft foot feet": 0.3048,
    "yd yard yards": 0.9144,
})  # fmt: skip
COUNTS_PER_SECOND = _spellings({
    "s sec secs second seconds": 1.0,
    "ms msec millis millisecond milliseconds": 1e3,
    "us μs usec micros microsecond microseconds": 1e6,
    "ns nsec nanosecond nanoseconds": 1e9,
    "min minute minutes": 1 / 60,
})  # fmt: skip

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_]+")
# A unit as the last word of a heading, as in "x_mm".
_LAST_WORD = re.compile(r"(.+?)[_ .]+(mm|cm|m|px|meters|metres|[mun]?s|[mun]?secs?|(?:milli)?seconds)", re.IGNORECASE)
# Patterns for a heading's words, run together. The earlier is the better.
_TIMES = ("t", "times?|timestamps?|stamp|secs?|seconds|elapsed|datetime|zeit|temps", ".*time(stamp)?|time(?!code).*")
_FRAMES = ("frames?(id|no|nr|num|number|index|idx)?", "samples?|step")
_TRACKS = (
    "track|(track|traj|trajectory|obj|object|ped|pedestrian|person|agent|player|marker|particle|body)(id|no|name)?",
    "id|name|label|individual|displayname",
)
_POSITION = {"pos", "position", "loc", "location", "coord", "coordinate", "centre", "center", "centroid", "translation"}
_NO_POSITION = {
    *("vel", "velocity", "speed", "acc", "accel", "acceleration", "force", "moment", "torque", "gyro", "mag"),
    *("rot", "rotation", "quat", "quaternion", "orientation", "euler", "angle", "angular", "twist", "dir", "direction"),
    *("err", "error", "var", "cov", "std", "sigma", "size", "scale", "min", "max"),
}
# These make a coordinate something else, as in "vx".
_OTHER_LETTERS = set("vaqrwfdm")
# These leave it a position, as in "tx".
_POSITION_LETTERS = set("tp")
_NO_LENGTH = re.compile(r"[/^°]|^(deg|rad)|^n$")


@dataclass(frozen=True)
class Group:
    """The columns of one point."""

    name: str
    places: dict[str, int]  # By axis.


def name_and_unit(heading: str) -> tuple[str, str | None]:
    name, unit = split_unit(heading)
    if unit is None and (match := _LAST_WORD.fullmatch(name)):
        return match[1], match[2].casefold()
    return name, unit


def time_places(header: Sequence[str]) -> list[int]:
    """The best column of times, and any with the same heading."""
    return _best(header, _TIMES)


def frame_places(header: Sequence[str]) -> list[int]:
    return _best(header, _FRAMES)


def track_places(header: Sequence[str]) -> list[int]:
    """All columns that may name the tracks, the likeliest first."""
    return [place for pattern in _TRACKS for place in _called(header, pattern)]


def _best(header: Sequence[str], patterns: Sequence[str]) -> list[int]:
    places = next(filter(None, (_called(header, pattern) for pattern in patterns)), [])
    return [place for place in places if header[place].casefold() == header[places[0]].casefold()]


def _called(header: Sequence[str], pattern: str) -> list[int]:
    names = ("".join(_words(name_and_unit(heading)[0])) for heading in header)
    return [place for place, name in enumerate(names) if re.fullmatch(pattern, name)]


def _words(text: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(text)]


def position_groups(header: Sequence[str]) -> list[Group]:
    """Headings that differ only in an x, y or z. Beside plain x and y, others are taken to be worked out from them."""
    alike: dict[tuple[str, str], list[tuple[str, int]]] = defaultdict(list)
    spelling: dict[tuple[str, str], tuple[str, str]] = {}
    for place, heading in enumerate(header):
        name, unit = name_and_unit(heading)
        for letter in () if _NO_LENGTH.search(unit or "") else re.finditer("[xyzw]", name, re.IGNORECASE):
            before, after = name[: letter.start()], name[letter.end() :]
            stem = before.casefold(), after.casefold()
            alike[stem].append((letter[0].lower(), place))
            spelling.setdefault(stem, (before, after))
    found = [
        (spelling[stem], places)
        for stem, columns in alike.items()
        for places in _runs(columns)
        if len(places) > 1 and places.keys() <= set(AXES) and _is_position(*spelling[stem])
    ]
    chosen = [one for one in found if one[0] == ("", "")]
    if not chosen and any(_POSITION.intersection(_words(" ".join(stem))) for stem, _ in found):
        chosen = [one for one in found if "".join(_words(" ".join(one[0]))) not in _OTHER_LETTERS]
    groups = [Group(_point_name(*stem), places) for stem, places in chosen or found]
    return sorted(groups, key=lambda group: min(group.places.values()))


def _runs(columns: Sequence[tuple[str, int]]) -> Iterator[dict[str, int]]:
    """An axis that comes again starts the next point."""
    run: dict[str, int] = {}
    for axis, place in columns:
        if axis in run:
            yield run
            run = {}
        run[axis] = place
    yield run


def _is_position(before: str, after: str) -> bool:
    touching = _words(before)[-1] if before[-1:].isalpha() else ""
    words = _words(f"{before} {after}")
    return touching not in _OTHER_LETTERS and _NO_POSITION.isdisjoint(words) and words[-1:] != ["v"]


def _point_name(before: str, after: str) -> str:
    """What is left of a heading without its axis, and without words that only say that it is a position."""
    parts = re.split(r"[\s_.:{}/-]+", f"{before} {after}")
    return " ".join(part for part in parts if part and part.casefold() not in _POSITION | _POSITION_LETTERS)
