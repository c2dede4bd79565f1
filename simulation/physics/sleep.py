"""A loose prop that lies still sleeps, until it is disturbed. What carries it meanwhile is in `riding`."""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import length
from ...motion.body.ground import Solids
from .bodies import Neighbours
from .moving_meshes import spin_of, velocity_at
from .state import Mode, PropState

_STILL_WITHIN_METRES = 5e-4
_TICKS_TO_SLEEP = 30
_ROCKING = 0.01  # A box whose sides turn faster, in m/s, is not still.
_WAKING_GAP = 0.01  # Metres.
_CHECKSUM = np.array([1.0, np.e, np.pi])


def asleep(props: PropState) -> Bools:
    return props.still_ticks >= _TICKS_TO_SLEEP


def nudge(props: PropState, neighbours: Neighbours | None) -> None:
    """Wake what a body has come near."""
    if neighbours is not None and asleep(props).any():
        nudged = (neighbours.solid & (neighbours.gaps(props) < _WAKING_GAP)).any(axis=1)
        props.still_ticks[neighbours.prop[nudged]] = 0


def check_beds(props: PropState, solids: Solids | None) -> None:
    """Wake those round which meshes have come, gone or changed their shape."""
    if not (sleeping := asleep(props)).any():
        return
    edition = 0 if solids is None else solids.edition
    if len(rows := np.flatnonzero(sleeping & (props.bed_edition != edition) & ~np.isnan(props.bed))):
        props.bed_edition[rows] = edition
        props.still_ticks[rows[_beds(props, rows, solids) != props.bed[rows]]] = 0


def lull(props: PropState, rows: Ints, solids: Solids | None, carried: Floats | None) -> None:
    """For the props that were awake in this tick. `carried` (N, 4, 4) is the motion of what each lies on."""
    spin = props.spin[rows]
    if carried is not None:
        props.still_at[rows] += velocity_at(carried[rows], props.still_at[rows]) * TICK
        spin = spin - spin_of(carried[rows])
    still = (props.mode[rows] == Mode.FREE) & (
        length(props.position[rows] - props.still_at[rows]) < _STILL_WITHIN_METRES
    )
    still &= props.is_ball[rows] | (length(spin) * props.radius[rows] < _ROCKING)
    props.still_ticks[rows] = (props.still_ticks[rows] + 1) * still
    props.still_at[rows[~still]] = props.position[rows[~still]]
    rows = rows[asleep(props)[rows]]
    if len(rows):
        put_to_sleep(props, rows)
        make_beds(props, rows, solids)
        if carried is not None:
            props.velocity[rows], props.bed[rows] = velocity_at(carried[rows], props.position[rows]), np.nan


def put_to_sleep(props: PropState, rows: Ints) -> None:
    props.still_ticks[rows], props.upright[rows] = _TICKS_TO_SLEEP, props.rotation[rows, 2]
    props.velocity[rows] = props.spin[rows] = props.slip[rows] = 0.0


def make_beds(props: PropState, rows: Ints, solids: Solids | None) -> None:
    props.bed[rows], props.bed_edition[rows] = _beds(props, rows, solids), 0 if solids is None else solids.edition


def _beds(props: PropState, rows: Ints, solids: Solids | None) -> Floats:
    if solids is None:
        return np.zeros(len(rows))
    row, corners = solids.triangles_near(props.position[rows], length(props.half[rows]) + _WAKING_GAP)
    return np.bincount(row, (corners * _CHECKSUM).sum(axis=(1, 2)), len(rows))
