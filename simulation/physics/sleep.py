"""A loose prop that lies still sleeps, until it is disturbed. What carries it meanwhile is in `riding`."""

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import length
from ...motion.body.ground import Solids
from .bodies import Neighbours
from .moving_meshes import spin_of, velocity_at
from .state import Mode, PropState

if not cython.compiled:
    from math import isnan

    from ...basics.vectors import Flag, Index, bool_at, float_at, int_at, put, put_vec, vec_at

_STILL_WITHIN_METRES = 5e-4
_TICKS_TO_SLEEP = 30
_ROCKING = 0.01  # A box whose sides turn faster, in m/s, is not still.
_WAKING_GAP = 0.01  # Metres.
_CHECKSUM = np.array([1.0, np.e, np.pi])


def asleep(props: PropState) -> Bools:
    return props.still_ticks >= _TICKS_TO_SLEEP


def is_asleep(props: PropState, row: Index) -> Flag:
    return int_at(props.still_ticks, row) >= _TICKS_TO_SLEEP


def nudge(props: PropState, row: Index, neighbours: Neighbours) -> None:
    """Wake it if a body has come near."""
    if is_asleep(props, row) and neighbours.gap_to_solid(row) < _WAKING_GAP:
        put(0, props.still_ticks, row)


def check_beds(props: PropState, rows: list[int], solids: Solids | None) -> None:
    """Wake those round which meshes have come, gone or changed their shape."""
    edition: Index = 0 if solids is None else solids.edition
    stale = [
        row
        for row in rows
        if is_asleep(props, row) and int_at(props.bed_edition, row) != edition and not isnan(float_at(props.bed, row))
    ]
    if stale:
        checked = np.array(stale)
        props.bed_edition[checked] = edition
        props.still_ticks[checked[_beds(props, checked, solids) != props.bed[checked]]] = 0


def lull(props: PropState, rows: list[int], solids: Solids | None, carried: Floats | None) -> None:
    """For the props that were awake in this tick. `carried` (N, 4, 4) is the motion of what each lies on."""
    spin = props.spin
    if carried is not None:
        props.still_at[rows] += velocity_at(carried[rows], props.still_at[rows]) * TICK
        spin = spin - spin_of(carried)
    for row in rows:
        if _is_still(props, row, spin):
            put(int_at(props.still_ticks, row) + 1, props.still_ticks, row)
        else:
            put(0, props.still_ticks, row)
            put_vec(vec_at(props.position, row), props.still_at, row)
    if sleepy := [row for row in rows if is_asleep(props, row)]:
        put_to_sleep(props, np.array(sleepy))
        make_beds(props, np.array(sleepy), solids)
        if carried is not None:
            props.velocity[sleepy], props.bed[sleepy] = velocity_at(carried[sleepy], props.position[sleepy]), np.nan


@cython.cfunc
def _is_still(props: PropState, row: Index, spin: Floats) -> Flag:
    drift = vec_at(props.position, row) - vec_at(props.still_at, row)
    if drift.length() >= _STILL_WITHIN_METRES or int_at(props.mode, row) != Mode.FREE:
        return False
    return bool_at(props.is_ball, row) or vec_at(spin, row).length() * float_at(props.radius, row) < _ROCKING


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
