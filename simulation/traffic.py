"""Who is about, and which of them each walker has noticed. This is side vision: it makes no belief or event."""

from dataclasses import replace

import cython
import numpy as np

from ..basics.arrays import Bools, Floats, Ints, assign, concatenate, select
from ..basics.clock import DECISION
from ..basics.geometry import length, rotate
from ..motion.body.ground import Movers
from ..motion.body.skeleton import HUMAN_STATURE
from ..motion.requests.vicinity import NOBODY, STANDING_SPEED, Passers
from .sight import Sight

if not cython.compiled:
    from ..basics.rotations import heading_of
    from ..basics.vectors import UP, ZERO, Index, Mat, Vec, bool_at, float_at, int_at, mat_at, put, put_vec, vec_at

_MOST_SEEN = 12
_MOST_FELT = 6
_LOOK_SECONDS = 0.09  # At least, between looks.
_MEMORY_SECONDS = 2.0
_NEAR_METRES = 6.0  # It minds those that are, or will soon be, within this.
_SOON_SECONDS = 2.5
_FELT_METRES = 0.45  # From its outline. It need not see what is so near.
_FELT_SECONDS = 0.15
_CREEPING_SPEED = 0.03
_CUT_SPEED = 60.0  # What goes faster has jumped.
_CUT_PERSON_SPEED = 12.0
# What is smaller, or higher above the floor, is thrown or carried and is not walked round.
_LEAST_HEIGHT_METRES = 0.4
_LEAST_HALF_WIDTH_METRES = 0.12
_KNEE_SHARE = 0.2  # Of its height.
_WAIST_SHARE = 0.6
_STAIR_GRADE = 0.7  # Someone further off may be so much higher or lower, and still be coming.
_INSIDE_METRES = 0.3  # A box that it is so deep in is a room or a deck.
_FACE_HEIGHT_SHARE = 0.9
_SKIN_METRES = 0.35  # A line of sight ends so far short of a person, whose own skin would hide it.


class Traffic:
    """Rows are the agents, and then the scene's movers."""

    def __init__(self, agents: int, are_apart: bool) -> None:
        self._agents, self._are_apart = agents, are_apart
        self._last: Floats | None = None
        self._known: Passers | None = None  # (A, K) As each was when last seen.
        self._seen_at, self._since = np.full((2, agents, _MOST_SEEN), -np.inf)
        # At the first decision nobody has set off, and all would be taken for bystanders.
        self._looked_at = np.full(agents, DECISION / 2 - _LOOK_SECONDS)
        self.all = Passers.people(np.zeros(0, int), np.zeros((0, 3)), *np.zeros((2, 0)))
        self._stimulus: Ints = np.zeros(0, int)
        self.drift: Floats = np.zeros((agents, 3))  # The velocity at which each agent is carried.
        self._motion: Floats = np.zeros((agents, 4, 4))
        self._now = 0.0

    def update(
        self, now: float, agents: Passers, stimulus: Ints, motion: Floats, movers: Movers | None, age: float
    ) -> None:
        """Each agent is that `stimulus` or -1. For `motion`, see `Wayfinding`. The movers are `age` seconds old."""
        last, self._last = self._last, agents.place.copy()
        self._motion, self._now = motion, now
        self.drift = _carried(motion, agents.place) if np.count_nonzero(motion) else np.zeros((self._agents, 3))
        for row in range(len(stimulus)):
            drift = vec_at(self.drift, row).level()
            moved = ZERO if last is None else (vec_at(agents.place, row) - vec_at(last, row)).level() / DECISION
            put_vec(moved if (moved - drift).length() < _CUT_PERSON_SPEED else drift, agents.velocity, row)
        self.all = agents if movers is None else concatenate([agents, _as_passers(movers, self._agents, age)])
        self._stimulus = stimulus if movers is None else np.append(stimulus, movers.stimulus)

    def others(self, agent: int) -> Passers:
        others = select(self.all, self._counts(agent))
        return replace(others, velocity=others.velocity - self.drift[agent, :2])

    def felt(self, agents: Ints) -> Passers | None:
        if not self._is_anything_astir():
            return None
        near = self._nearest(agents, _MOST_FELT, _FELT_SECONDS, _FELT_METRES)
        return self._relative(agents, near[0]) if near else None

    def _is_anything_astir(self) -> bool:
        velocity, wish, spin = self.all.velocity, self.all.wish, self.all.spin
        for row in range(len(spin)):
            if vec_at(velocity, row).length() > _CREEPING_SPEED or vec_at(wish, row).length() or float_at(spin, row):
                return True
        return False

    def seen(self, agents: Ints, sight: Sight) -> Passers | None:
        if (due := self._now >= self._looked_at[agents] + _LOOK_SECONDS).any():
            self._look(agents[due], sight)
        if self._known is None:
            return None
        known, age = select(self._known, agents), self._now - self._seen_at[agents]
        known.who[(age > _MEMORY_SECONDS) | (self._now < self._since[agents])] = NOBODY
        known.place[..., :2] += known.velocity * np.minimum(age, _MEMORY_SECONDS)[..., None]
        return self._relative(agents, known) if (known.who != NOBODY).any() else None

    def _relative(self, agents: Ints, passers: Passers) -> Passers:
        return replace(passers, velocity=passers.velocity - self.drift[agents, None, :2])

    def _look(self, agents: Ints, sight: Sight) -> None:
        self._looked_at[agents] = now = self._now
        found = self._nearest(agents, 2 * _MOST_SEEN, _SOON_SECONDS, _NEAR_METRES)
        if self._known is None and not found:
            return
        near, score = found or self._in_slots(np.zeros((len(agents), 1), int), np.full((len(agents), 1), np.inf))
        own = select(self.all, agents)
        gap, outward = near.gap_to(own.place[:, None, :2])
        is_felt = (near.who != NOBODY) & (gap < own.radius[:, None] * 2)
        short = np.maximum(gap - np.where(near.is_person, _SKIN_METRES, _SKIN_METRES / 3), 0.0)
        level = near.place[..., 2] + np.minimum(near.height, own.height[:, None]) * _FACE_HEIGHT_SHARE
        points = np.dstack([own.place[:, None, :2] - outward * short[..., None], level])
        row, column = np.nonzero((near.who != NOBODY) & ~is_felt)
        is_seen = is_felt.copy()
        is_seen[row, column] = sight.sees(agents[row], points[row, column], self._stimulus[near.who[row, column]])

        if self._known is None:
            self._known = select(self.all, np.zeros((self._agents, _MOST_SEEN), int))
            self._known.who[:] = NOBODY
        old, seen_at, since = select(self._known, agents), self._seen_at[agents], self._since[agents]
        is_same = (old.who[:, :, None] == near.who[:, None]) & (now - seen_at <= _MEMORY_SECONDS)[..., None]
        is_same &= is_seen[:, None]
        first_seen = np.where(is_same, since[..., None], now + sight.delay[agents, None, None]).min(axis=1)
        is_kept = (old.who != NOBODY) & ~is_same.any(axis=2) & (now - seen_at <= _MEMORY_SECONDS)
        recalled = old.gap_to(own.place[:, None, :2])[0]
        ranks = np.hstack([np.where(is_seen, score, np.inf), np.where(is_kept, recalled, np.inf)])
        best = np.arange(len(agents))[:, None], np.argsort(ranks, axis=1, kind="stable")[:, :_MOST_SEEN]
        both = Passers(
            *(np.concatenate(pair, axis=1) for pair in zip(vars(near).values(), vars(old).values(), strict=True))
        )
        known = select(both, best)
        known.who[np.isinf(ranks[best])] = NOBODY
        assign(self._known, agents, known)
        self._seen_at[agents] = np.hstack([np.full(score.shape, now), seen_at])[best]
        self._since[agents] = np.hstack([np.where(is_felt, now, first_seen), since])[best]

    def _nearest(self, agents: Ints, most: int, seconds: float, metres: float) -> tuple[Passers, Floats] | None:
        """Those (n, K) who are or within `seconds` may be within `metres` of each, and how near, or else inf."""
        row, column = self._pairs_in_range(agents, seconds, metres)
        if not len(row):
            return None
        mine, theirs = select(self.all, agents[row]), select(self.all, column)
        scale = mine.height / HUMAN_STATURE
        gap, outward = theirs.gap_to(mine.place[:, :2])
        relative = theirs.velocity - mine.velocity
        closing = np.maximum((relative * outward).sum(axis=1), 0.0)
        above, is_thing = theirs.place[:, 2] - mine.place[:, 2], ~theirs.is_person
        stairs = np.clip(gap * _STAIR_GRADE, 0.0, _WAIST_SHARE * mine.height) * theirs.is_person
        is_level = above + theirs.height + stairs > _KNEE_SHARE * mine.height
        is_level &= above - stairs < _WAIST_SHARE * mine.height
        motion = self._motion[agents[row]]
        stirs = length(theirs.velocity - _carried(motion, theirs.place)[:, :2])
        stirs += np.abs(theirs.spin - motion[:, 1, 0]) * length(theirs.half)
        counts = is_level & ~(is_thing & ((stirs < STANDING_SPEED) | (gap < -_INSIDE_METRES * scale)))
        counts &= gap - mine.radius - closing * seconds < metres * scale
        if not np.count_nonzero(counts):
            return None
        # Of two as near, the one that is coming matters more.
        row, column, score = row[counts], column[counts], (gap / (1 + closing))[counts]
        order = np.lexsort([score, row])
        row, column, score = row[order], column[order], score[order]
        rank = np.arange(len(row)) - np.searchsorted(row, row)
        slots, is_kept = (len(agents), min(most, rank.max(initial=0) + 1)), rank < most
        index, scores = np.zeros(slots, int), np.full(slots, np.inf)
        index[row[is_kept], rank[is_kept]], scores[row[is_kept], rank[is_kept]] = column[is_kept], score[is_kept]
        return self._in_slots(index, scores)

    def _in_slots(self, index: Ints, scores: Floats) -> tuple[Passers, Floats]:
        near = select(self.all, index)
        near.who[np.isinf(scores)] = NOBODY
        return near, scores

    def _pairs_in_range(self, agents: Ints, seconds: float, metres: float) -> tuple[Ints, Ints]:
        """Indices into `agents`, and the others whose circles may come that near to each."""
        everyone, who, place, reach = self.all, self.all.who, self.all.place, np.empty(len(self.all.who))
        first: Index = self._agents if self._are_apart else 0
        for other in range(len(who)):
            size = vec_at(everyone.half, other).length() + float_at(everyone.radius, other)
            put(size + vec_at(everyone.velocity, other).length() * seconds, reach, other)
        rows, others = [], []
        for row in range(len(agents)):
            agent = int_at(agents, row)
            own = float_at(reach, agent) + metres * float_at(everyone.height, agent) / HUMAN_STATURE
            for other in range(first, len(who)):
                is_near = (vec_at(place, other) - vec_at(place, agent)).level().length() < own + float_at(reach, other)
                if is_near and other != agent and int_at(who, other) != NOBODY:
                    rows.append(row)
                    others.append(other)
        return np.array(rows, int), np.array(others, int)

    def _counts(self, agent: int) -> Bools:
        """(N,) Those that it shares its world with."""
        who = self.all.who
        return (who != NOBODY) & (who != agent) & ((who >= self._agents) | (not self._are_apart))


def _carried(motion: Floats, place: Floats) -> Floats:
    """(n, 3) The velocity that each carrier would give a thing at each place (n, 3)."""
    return rotate(motion[:, :3, :3], place) + motion[:, :3, 3]


def _as_passers(movers: Movers, first: Index, age: float) -> Passers:
    count: Index = len(movers.centre)
    passers = Passers.people(np.full(count, NOBODY), np.empty((count, 3)), np.empty(count), np.zeros(count))
    for row in range(count):
        is_person, axes, velocity = (
            bool_at(movers.is_character, row),
            mat_at(movers.axes, row),
            vec_at(movers.velocity, row),
        )
        if not velocity.length() < (_CUT_PERSON_SPEED if is_person else _CUT_SPEED):
            velocity = ZERO
        along = _longer(_longer(axes.right.level(), axes.forward.level()), axes.up.level()).unit()
        half = Vec(_extent(axes, Vec(along.y, -along.x, 0.0)), _extent(axes, along), 0.0)
        height, widest = 2 * _extent(axes, UP), max(half.x, half.y)
        counts = is_person or (height > _LEAST_HEIGHT_METRES and widest > _LEAST_HALF_WIDTH_METRES)
        if counts and bool_at(movers.is_there, row):
            put(first + row, passers.who, row)
        put_vec(vec_at(movers.centre, row) + velocity * age - UP * (height / 2), passers.place, row)
        put_vec(velocity, passers.velocity, row)
        put(height, passers.height, row)
        put(heading_of(along), passers.heading, row)
        put(is_person, passers.is_person, row)
        if is_person:
            put(widest, passers.radius, row)
        else:
            put_vec(half, passers.half, row)
            put(float_at(movers.spin, row), passers.spin, row)
    return passers


@cython.cfunc
def _longer(first: Vec, second: Vec) -> Vec:
    return second if second.length() > first.length() else first


@cython.cfunc
def _extent(axes: Mat, way: Vec) -> float:
    """From the middle of a box with those half axes."""
    along = axes.unrotate(way)
    return abs(along.x) + abs(along.y) + abs(along.z)
