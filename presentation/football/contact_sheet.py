"""A contact sheet of clips. It is drawn with NumPy, so it needs no graphics card and no render."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.geometry import cross, from_spherical, length, unit
from ...football.clips import Clip

# A text's vertices (V, 2) and triangles (T, 3), with capitals 1 high.
Lettering = Callable[[str], tuple[Floats, Ints]]

_MOMENTS = 6
# Pictures are drawn at twice these sizes, and then halved.
_OVERSAMPLING = 2
_CELL_PIXELS = 168  # Wide and high.
_TITLE_PIXELS = 24
_TITLE_LETTER_PIXELS = 11
_CAPTION_PIXELS = 16
_CAPTION_LETTER_PIXELS = 8
_MARGIN_PIXELS = 6
_CELL_STATURES = 1.6  # Has room for a leap with the arms up.
_BALL_SHOWN_STATURES = 1.2
_BALL_SIDES = 24
_AMBIENT = 0.35
_LIGHT = unit(np.array([-0.4, -0.75, 0.55]))  # Across, into and up the picture.
# Each takes the keeper's frame to across, into and up the picture.
_VIEWS = {"front": np.diag([-1.0, -1.0, 1.0]), "side": np.array([[0.0, 1, 0], [-1, 0, 0], [0, 0, 1]])}
_PAPERS = {"front": (0.95, 0.95, 0.95), "side": (0.9, 0.92, 0.94)}
_TITLE_PAPER = (0.2, 0.22, 0.26)
_TITLE_INK = (1.0, 1.0, 1.0)
_INK = (0.15, 0.15, 0.15)
_GROUND = (0.72, 0.8, 0.7)
_SKIN = (0.45, 0.62, 0.9)
_BALL = (1.0, 0.5, 0.1)


@dataclass(frozen=True)
class Figure:
    """The character on one frame of a clip, in place, in the keeper's frame and in metres."""

    frame: int
    triangles: Floats  # (T, 3, 3)


def frames_shown(clip: Clip) -> list[int]:
    """Its markers, and then the middles of the longest gaps."""
    frames = {0, clip.frames - 1, *clip.markers.values()}
    # The last is the first again, so it is not shown.
    while len(frames) < min(_MOMENTS + 1, clip.frames):
        ordered = np.array(sorted(frames))
        longest = np.diff(ordered).argmax()
        frames.add(int(ordered[longest : longest + 2].mean()))
    return sorted(frames)[:-1]


def row_of(clip: Clip, figures: list[Figure], stature: float, fps: float, lettering: Lettering) -> Ints:
    """(height, width, 3) bytes: a title, and under it those moments from the front and then from his right."""
    cells = [
        _cell(clip, figures[at] if at < len(figures) else None, view, stature, lettering)
        for view in _VIEWS
        for at in range(_MOMENTS)
    ]
    title = _blank(_TITLE_PIXELS, _CELL_PIXELS * len(cells), _TITLE_PAPER)
    words = f"{clip.name}    {(clip.frames - 1) / fps:.1f} s" + ", loops" * clip.loops
    _write(title, lettering(words), _TITLE_LETTER_PIXELS, _TITLE_INK)
    row = np.concatenate([title, np.concatenate(cells, axis=1)])
    samples = (row[down::_OVERSAMPLING, across::_OVERSAMPLING] for down, across in np.ndindex((_OVERSAMPLING,) * 2))
    return np.asarray(np.sum(list(samples), axis=0, dtype=np.uint16) // _OVERSAMPLING**2, np.uint8)


def _cell(clip: Clip, figure: Figure | None, view: str, stature: float, lettering: Lettering) -> Ints:
    picture, ground = _blank(_CELL_PIXELS, _CELL_PIXELS, _PAPERS[view]), _blank(_CAPTION_PIXELS, _CELL_PIXELS, _GROUND)
    if figure is None:
        return np.concatenate([picture, ground])
    seen = figure.triangles @ _VIEWS[view].T.astype(np.float32)
    normals = unit(cross(seen[:, 1] - seen[:, 0], seen[:, 2] - seen[:, 0]))
    # Faces are lit on the side that is seen, whichever way they were wound.
    lit = np.maximum(normals @ _LIGHT * -np.sign(normals[:, 1]), 0.0)
    colours = (_AMBIENT + (1 - _AMBIENT) * lit)[:, None] * _SKIN
    middle = (seen[..., 0].min() + seen[..., 0].max()) / 2
    # With no perspective, a ball that is far off would seem to be in his hands.
    if clip.ball is not None and length(clip.ball[figure.frame, :2]) < _BALL_SHOWN_STATURES * stature:
        ball = _disc(clip.ball_radius) + _VIEWS[view] @ clip.ball[figure.frame]
        seen, colours = np.concatenate([seen, ball]), np.concatenate([colours, np.tile(_BALL, (len(ball), 1))])
    order, side = np.argsort(-seen[..., 1].sum(axis=1)), len(picture)
    scale = side / (_CELL_STATURES * stature)
    _fill(picture, (seen[order][..., ::2] - (middle, 0)) * (scale, -scale) + (side / 2, side), colours[order])
    names = [name.replace("_", "-") for name, frame in clip.markers.items() if frame == figure.frame]
    _write(ground, lettering(f"{figure.frame}  {', '.join(names)}"), _CAPTION_LETTER_PIXELS, _INK)
    return np.concatenate([picture, ground])


def _disc(radius: float) -> Floats:
    """(T, 3, 3) It faces the viewer."""
    angles = np.linspace(0, 2 * np.pi, _BALL_SIDES + 1)
    rim = radius * from_spherical(np.full_like(angles, np.pi / 2), angles)
    return np.stack([np.zeros((_BALL_SIDES, 3)), rim[:-1], rim[1:]], axis=1)


def _blank(height: int, width: int, colour: tuple[float, ...]) -> Ints:
    return np.tile(_as_bytes(np.array(colour)), (height * _OVERSAMPLING, width * _OVERSAMPLING, 1))


def _as_bytes(colours: Floats) -> Ints:
    return (colours * 255).astype(np.uint8)


def _write(picture: Ints, text: tuple[Floats, Ints], pixels: int, colour: tuple[float, ...]) -> None:
    """From the left, halfway up."""
    (vertices, triangles), size = text, pixels * _OVERSAMPLING
    corners = vertices[triangles] * (size, -size) + (_MARGIN_PIXELS * _OVERSAMPLING, (len(picture) + size) / 2)
    _fill(picture, corners, np.tile(colour, (len(corners), 1)))


def _fill(picture: Ints, corners: Floats, colours: Floats) -> None:
    """Paints triangles (T, 3, 2), in pixels from the top left, each over those before it, by scan lines."""
    height, width = picture.shape[:2]
    x, y = np.ascontiguousarray(corners.T - 0.5)
    owner, line = _runs(y.min(axis=0), y.max(axis=0), height)
    x, y = x[:, owner], y[:, owner]
    next_x, next_y = np.roll(x, 1, axis=0), np.roll(y, 1, axis=0)
    crosses = (y <= line) != (next_y <= line)
    crossing = x + (next_x - x) * (line - y) / np.where(crosses, next_y - y, 1.0)
    left, right = np.where(crosses, crossing, width).min(axis=0), np.where(crosses, crossing, 0).max(axis=0)
    span, column = _runs(left, right, width)
    picture[line[span], column] = _as_bytes(colours)[owner[span]]


def _runs(starts: Floats, ends: Floats, limit: int) -> tuple[Ints, Ints]:
    """Every whole number under `limit` from each start up to its end, and before that, which run it is in."""
    first, stop = (np.ceil(np.clip(one, 0, limit)).astype(int) for one in (starts, ends))
    counts = np.maximum(stop - first, 0)
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) + (first - np.cumsum(counts) + counts)[owner]
