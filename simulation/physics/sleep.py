"""A loose prop that lies still sleeps, until a body nears it or the meshes round it change."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.geometry import length
from ...motion.body.ground import Solids
from .bodies import Neighbours
from .state import Mode, PropState

_STILL_WITHIN_METRES = 5e-4
_TICKS_TO_SLEEP = 30
_ROCKING = 0.01  # A box whose sides turn faster, in m/s, is not still.
_WAKING_GAP = 0.01  # Metres.
_CHECKSUM = np.array([1.0, np.e, np.pi])


def asleep(props: PropState) -> Bools:
    return props.still_ticks >= _TICKS_TO_SLEEP


def wake(props: PropState, neighbours: Neighbours | None, solids: Solids | None) -> None:
    sleeping = asleep(props)
    if not sleeping.any():
        return
    if neighbours is not None:
        nudged = (neighbours.solid & (neighbours.gaps(props) < _WAKING_GAP)).any(axis=1)
        props.still_ticks[neighbours.prop[nudged]] = 0
    edition = 0 if solids is None else solids.edition
    if len(rows := np.flatnonzero(sleeping & (props.bed_edition != edition))):
        props.bed_edition[rows] = edition
        props.still_ticks[rows[_beds(props, rows, solids) != props.bed[rows]]] = 0


def lull(props: PropState, rows: Ints, solids: Solids | None) -> None:
    """For the props that were awake in this tick."""
    still = (props.mode[rows] == Mode.FREE) & (
        length(props.position[rows] - props.still_at[rows]) < _STILL_WITHIN_METRES
    )
    still &= props.is_ball[rows] | (length(props.spin[rows]) * props.radius[rows] < _ROCKING)
    props.still_ticks[rows] = (props.still_ticks[rows] + 1) * still
    props.still_at[rows[~still]] = props.position[rows[~still]]
    rows = rows[asleep(props)[rows]]
    if len(rows):
        props.velocity[rows] = props.spin[rows] = 0.0
        props.bed[rows], props.bed_edition[rows] = _beds(props, rows, solids), 0 if solids is None else solids.edition


def _beds(props: PropState, rows: Ints, solids: Solids | None) -> Floats:
    if solids is None:
        return np.zeros(len(rows))
    row, corners = solids.triangles_near(props.position[rows], length(props.half[rows]) + _WAKING_GAP)
    return np.bincount(row, (corners * _CHECKSUM).sum(axis=(1, 2)), len(rows))
