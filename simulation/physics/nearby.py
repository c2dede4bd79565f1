"""What is near each prop and may move: other props, and meshes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import permutations

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import UP, from_rotation_vector, inverse, length, rotate, slerp, unit
from ..scene.source import SceneSample
from .impulses import Contacts
from .moving_meshes import Meshes, spin_of, velocity_at
from .pairs import are_nested, touch
from .sleep import asleep
from .state import Mode, PropState

_NEAR_METRES = 0.04  # More than a prop gains on its own velocity in a tick.
RESTING_GAP_METRES = 0.01  # A prop that was stood on something by eye is this near to it.
_CUT_SPEED = 60.0  # An animation that is faster has put the prop elsewhere.


@dataclass
class Nearby:
    """For one tick."""

    start: PropState  # With the places and rotations that the props have as it begins.
    pairs: list[tuple[int, int]]  # Of props that are near each other.
    meshes: Meshes | None
    idle: Bools  # (N,) It is on its script, which has no more motion to play.
    unsettled: Bools  # (N,) A mesh moves near it, or it has been riding.
    bereft: Bools  # (N,) What it lay on may have vanished.
    motion: Floats  # (N, 4, 4) Of each, as far as that is known yet.
    take: Callable[[Ints], None]  # Takes props from their scripts.
    _nested: dict[tuple[int, int], bool] = field(default_factory=dict)

    def near(self, prop: int) -> list[int]:
        return [first + second - prop for first, second in self.pairs if prop in (first, second)]

    def are_nested(self, prop: int, other: int) -> bool:
        if (pair := (min(prop, other), max(prop, other))) not in self._nested:
            self._nested[pair] = are_nested(self.start, *pair)
        return self._nested[pair]

    def note_places(self, rows: Ints, position: Floats, rotation: Floats) -> None:
        """These are there by the end of the tick."""
        turn = rotation @ inverse(self.start.rotation[rows])
        self.motion[rows, :3, :3], self.motion[rows, :3, 3] = turn, position - rotate(turn, self.start.position[rows])

    def note_velocities(self, rows: Ints, velocity: Floats, spin: Floats) -> None:
        # A ball's spin moves none of its surface out of the way.
        turn = from_rotation_vector(spin * ~self.start.is_ball[rows, None] * TICK)
        self.note_places(rows, self.start.position[rows] + velocity * TICK, turn @ self.start.rotation[rows])

    def contacts(self, prop: int, other: int) -> Contacts | None:
        """Those that two props have, or make as they move. One that lies inside the other has none."""
        start, rows = self.start, [prop, other]
        travel = velocity_at(self.motion[rows], start.position[rows]) * TICK
        margin = RESTING_GAP_METRES + TICK * float(length(spin_of(self.motion[rows])) @ length(start.half[rows]))
        found = touch(start, prop, other, travel[0] - travel[1], margin)
        if found is None or self.are_nested(prop, other):
            return None
        if self.meshes and found.gap.min() > RESTING_GAP_METRES:
            is_walled_off = np.isfinite(self.meshes.cast(start.position[[prop]], start.position[[other]])[0][0])
            if is_walled_off:
                return None
        return replace(found, velocity=velocity_at(self.motion[other], found.other_point))

    def closing(self, contacts: Contacts) -> float:
        """The speed at which they run into each other in this tick, or 0."""
        relative = contacts.velocity - velocity_at(self.motion[contacts.prop], contacts.point)
        speed = (relative * contacts.normal).sum(axis=1)
        return float(speed[contacts.gap < speed * TICK].max(initial=0.0))


class Scout:
    """Finds what is nearby, cheaply if nothing is. A game's balls meet props only in play, and never each other."""

    def __init__(self, of_game: Bools, worlds: int) -> None:
        """`of_game` marks the game's balls among the props of one world."""
        self._is_ordinary, self._worlds = np.tile(~of_game, worlds), worlds
        self._may_meet = np.triu(~(of_game[:, None] & of_game), 1)
        self._has_ordinary, self._has_pairs = not of_game.all(), bool(self._may_meet.any())
        self._has_bed = np.zeros(len(self._is_ordinary), bool)  # It is idle, and stands on a mesh.
        self._clear_until = 0  # The edition of a frame up to which no mesh comes near the props, as they lie.

    def look(
        self,
        now: float,
        props: PropState,
        rounded: Bools,
        start: Floats,
        end: Floats,
        sample: SceneSample,
        take: Callable[[Ints], None],
    ) -> Nearby | None:
        """The script takes the stimuli from `start` to `end` (W, S, 3). None if nothing that moves is near a prop."""
        meshes_move, is_riding = sample.has_moving_meshes, np.isnan(props.bed) & asleep(props)
        if not (self._has_ordinary or meshes_move or np.count_nonzero(is_riding)):
            return None

        def of_props(values: Floats) -> Floats:
            return values[props.world % len(values), props.stimulus]

        scripted = (props.mode == Mode.SCRIPTED) & self._is_ordinary
        idle = scripted if sample.idle is None else scripted & sample.idle[props.stimulus]
        bereft = self._lose_beds(props, idle, of_props, sample)
        vanishes = _vanishing(props, sample)
        stirs = ((props.mode >= Mode.FREE) & ~asleep(props)) | (scripted & ~idle) | is_riding | bereft | vanishes
        is_quiet, clear_until, self._clear_until = not np.count_nonzero(stirs), self._clear_until, 0
        coming = sample.adjacent.after.surfaces if sample.adjacent else None
        if is_quiet and (not meshes_move or (coming and coming.edition == clear_until)):
            self._clear_until = clear_until
            return None
        if not (meshes_move or self._has_pairs or (is_riding | bereft).any()):
            return None
        position = np.where(scripted[:, None], of_props(start), props.position)
        velocity = np.where(scripted[:, None], (of_props(end) - position) / TICK, props.velocity)
        speed = length(velocity)
        is_cut = scripted & (speed > _CUT_SPEED)
        scripted, vanishes, speed = scripted & ~is_cut, vanishes | is_cut, speed * ~is_cut
        # Its last key may fall within this tick.
        idle = idle & scripted & (speed == 0)
        is_there = scripted | ((props.mode >= Mode.FREE) & (now >= props.meets_meshes_from))
        size = np.where(scripted | is_cut, length(of_props(sample.axes).reshape(-1, 9)), length(props.half))
        reach, unsettled = size + speed * TICK + _NEAR_METRES, is_riding
        movers = []
        if meshes_move and len(rows := np.flatnonzero(is_there & (idle | ~scripted))):
            low, high = position[rows] - reach[rows, None], position[rows] + reach[rows, None]
            movers = sample.moving_meshes(low, high)
            for mover in movers:
                unsettled[rows] |= ((mover.box[0] <= high) & (mover.box[1] >= low)).all(axis=1)
        if is_quiet and not movers:
            self._clear_until = coming.edition if coming else 0
            return None
        if vanishes.any():
            for lower, upper in permutations(self._near_pairs(position, reach)):
                top = position[lower, 2] + np.abs(of_props(sample.axes)[lower, 2]).sum(axis=1)
                bottom = position[upper, 2] - np.abs(of_props(sample.axes)[upper, 2]).sum(axis=1)
                lies_on = idle[upper] & (np.abs(bottom - top) < RESTING_GAP_METRES) | asleep(props)[upper]
                bereft[upper[vanishes[lower] & lies_on]] = True
        if sample.hidden is not None:
            is_there &= ~sample.hidden[props.stimulus]
        first, second = self._near_pairs(position, np.where(is_there, reach, -np.inf))
        if not ((unsettled | bereft).any() or (stirs[first] | stirs[second]).any()):
            return None
        (rows,) = scripted.nonzero()
        props.shape(rows, of_props(sample.axes)[rows], rounded[rows])
        props.position[rows], props.velocity[rows] = position[rows], velocity[rows]
        turned = _turns_by_script(props, rows := rows[~idle[rows]], sample)
        props.rotation[rows] = turned[0]
        nearby = Nearby(
            replace(props, position=props.position.copy(), rotation=props.rotation.copy()),
            list(zip(first.tolist(), second.tolist(), strict=True)),
            Meshes(sample.surfaces, movers) if sample.surfaces else None,
            idle,
            unsettled,
            bereft,
            np.tile(np.eye(4), (len(idle), 1, 1)),
            take,
        )
        nearby.note_places(rows, of_props(end)[rows], turned[1])
        return nearby

    def _near_pairs(self, position: Floats, reach: Floats) -> tuple[Ints, Ints]:
        position, reach = position.reshape(self._worlds, -1, 3), reach.reshape(self._worlds, -1)
        is_near = length(position[:, None] - position[:, :, None]) < reach[:, None] + reach[:, :, None]
        world, first, second = np.nonzero(is_near & self._may_meet)
        return world * reach.shape[1] + first, world * reach.shape[1] + second

    def _lose_beds(
        self, props: PropState, idle: Bools, of_props: Callable[[Floats], Floats], sample: SceneSample
    ) -> Bools:
        """(N,) The idle props from under which a mesh has just vanished."""
        solids, lost = sample.surfaces, np.zeros(len(idle), bool)
        edition = solids.edition if solids else 0
        (rows,) = (idle & (props.bed_edition != edition)).nonzero()
        if len(rows):
            centre, depth = of_props(sample.position)[rows], np.abs(of_props(sample.axes)[rows, 2]).sum(axis=1)
            under = centre - UP * (depth[:, None] + RESTING_GAP_METRES)
            has_bed = np.isfinite(solids.cast(centre, under)[0]) if solids else lost[rows]
            lost[rows], self._has_bed[rows], props.bed_edition[rows] = self._has_bed[rows] & ~has_bed, has_bed, edition
        return lost


def _vanishing(props: PropState, sample: SceneSample) -> Bools:
    """(N,) Those that cease to render in this tick."""
    if sample.hidden is None or sample.adjacent is None or sample.age >= TICK:
        return np.zeros(len(props.mode), bool)
    before = sample.adjacent.before.hidden
    return (sample.hidden if before is None else sample.hidden & ~before)[props.stimulus]


def _turns_by_script(props: PropState, rows: Ints, sample: SceneSample) -> list[Floats]:
    """Their rotations (n, 3, 3) at both ends of the tick. They come with those of the sample's frame."""
    rotation, adjacent, turns = props.rotation[rows], sample.adjacent, []
    if adjacent is None or not len(rows):
        return [rotation, rotation]
    for time in (sample.age - TICK, sample.age):
        axes = (adjacent.before if time < 0 else adjacent.after).axes
        other = inverse(unit(inverse(axes[props.world[rows] % len(axes), props.stimulus[rows]])))
        turns.append(slerp(rotation, other, np.full(len(rows), abs(time) * adjacent.fps)))
    return turns
