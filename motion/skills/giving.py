"""Handing a thing over. Points are in the world, in metres; named lengths and times are in the body's own units.

People stand 1.25 m apart, meet halfway at chest height after a reach of 1.2 s, and both hold for 0.5 s (one trial of
KTH's handovers data). The giver chooses the place and the time. The taker only answers what it sees.
"""

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, assign, columns, repeated, select
from ...basics.clock import DECISION
from ...basics.geometry import UP, clamp, direction_of, heading_of, length, smoothstep, unit, wrapped
from ..body.controls import HOLD, REACH
from ..body.ground import surface_at
from ..body.parts import Part, mask_of
from ..body.skeleton import SIDES, THIGHS, UPPER_ARMS
from ..moves.mechanics import Mechanics
from ..navigation.destination import Destination
from ..navigation.meeting import LEANING_STRETCH, meeting_height, meeting_place, place_to_stand, stretch_of
from ..requests.company import Figures, Offers
from ..requests.kinds import Priority
from ..requests.problems import Problem
from ..requests.tasks import NO_STIMULUS, Offer, Task
from .handling import Handling
from .skill import Plan, Progress, Situation, Status, first_problem

# Before the thing changes hands.
_ADDRESSING_SECONDS = 3.2  # The giver looks at the taker, who turns to it.
_OFFERING_TIME = 1.3
_TAKING_TIME = 0.9
_EYES_DOWN_TIME = 0.65  # Both look at the thing.
_HELD_OUT_TIME = 0.4
_TOUCHING_TIME = 0.08
# After it.
_SHARING_SECONDS = 0.38
_EYES_UP_SECONDS = 0.15
_PARTING_SECONDS = 1.3  # They look at each other, and the thing passes through the giver's hand.
_PATIENCE_SECONDS = 1.6
_SPARE_SECONDS = 0.1
_FEELING_SECONDS = 0.1  # A taker who has not felt it by then leans further.

_ADULT_REACH_METRES = 0.66
_ADDRESSING_METRES = 4.0  # For an adult.
_BECKONED_SPEED = 0.8
_HELPING_SPEED = 0.3
# Of an arm's reach. Face to face, two right hands come at a thing from opposite sides, and so do two left.
_HAND_BIAS = 0.3
_MOVED_METRES = 0.15  # By the taker, after which the giver chooses again where to stand.
_TURNED_RADIANS = 0.5
_OVER_A_TABLE_METRES = 0.1
_HANDY_HALF_METRES = 0.12  # What is longer keeps the two further apart, by up to the next.
_LONGEST_HALF_METRES = 0.2
_SEATED_BEARING_RADIANS = np.radians(105)
_BACK_OF_IT_WRAP = 0.5  # Two hands keep to their own half of a large thing.


class _Passing(Handling):
    """What giver and taker share: the last look, and the hand that stays clear."""

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        agents = mechanics.agents
        self._thing, self._hands = np.full(agents, NO_STIMULUS), np.zeros((agents, 2), bool)
        self._place, self._face = np.zeros((2, agents, 3))
        self._passed_at, self._parts_at = np.full(agents, np.inf), np.full(agents, -np.inf)

    def decide(self, situation: Situation) -> None:
        if np.count_nonzero(parting := situation.now < self._parts_at):
            intent = self._mechanics.intent
            np.copyto(intent.passing, self._thing, where=parting & (intent.passing < 0))
            np.copyto(intent.look, self._face, where=parting[:, None] & np.isnan(intent.look))

    def cancel(self, who: Bools) -> None:
        super().cancel(who)
        self._passed_at[who] = np.inf

    def _gaze(self, now: float, due: Floats) -> Floats:
        is_on_thing = (now > due - _EYES_DOWN_TIME * self._build.tempo) & (now < self._passed_at + _EYES_UP_SECONDS)
        # A large head would meet the other's, if it looked down.
        is_on_thing &= ~self._mechanics.figure.has_large_head
        return np.where(is_on_thing[:, None], self._place, self._face)

    def _note_passing(self, who: Bools, has_passed: Bools, now: float) -> Bools:
        """Returns those that have shared it for long enough, and now part."""
        self._passed_at[who & has_passed & np.isinf(self._passed_at)] = now
        self._parts_at[who] = now + _PARTING_SECONDS - _SHARING_SECONDS
        return who & (now + DECISION > self._passed_at + _SHARING_SECONDS)

    def _own_figure(self) -> Figures:
        """As it stands, or will once it has got up."""
        mechanics, build = self._mechanics, self._build
        shoulders = mechanics.position + UP * mechanics.body.rest[:, UPPER_ARMS, 2].mean(axis=1, keepdims=True)
        is_rooted = ~mechanics.stands_free | mechanics.locomotion.on_path
        reach, head = build.arm_reach * build.scale, mechanics.figure.head_radius
        return Figures(shoulders, mechanics.position[:, 2], self._rig.root.heading.copy(), reach, head, is_rooted)


class Give(_Passing):
    offer = Offer(
        "give",
        "giving",
        "agent",
        beat="The target, another agent, takes what it holds",
        verb="give to",
        icon="COMMUNITY",
    )

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._due = np.full(mechanics.agents, np.inf)
        self._astray = np.zeros((mechanics.agents, 3))
        self._stand = np.zeros((len(Priority), mechanics.agents, 2))
        self._chosen_for = np.full((len(Priority), mechanics.agents, 3), np.nan)  # The taker's place and heading.

    def cancel(self, who: Bools) -> None:
        super().cancel(who)
        self._due[who] = np.inf

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        mechanics, rig, now = self._mechanics, self._rig, situation.now
        upright, taker = self._own_figure(), self._taker(who, task, situation)
        own, is_acting = self._own_figure(), np.isfinite(self._due)
        pelvis = mechanics.pose.position[:, THIGHS].mean(axis=1)
        own.shoulders[own.is_rooted] = (pelvis + UP * (self._build.trunk * self._build.scale)[:, None])[own.is_rooted]
        offset = (own.shoulders - taker.shoulders)[:, :2]
        apart, bearing = length(offset), heading_of(offset)
        is_near = apart < LEANING_STRETCH * (own.reach + taker.reach)
        is_before_it = np.abs(wrapped(bearing + np.pi - own.heading)) < _SEATED_BEARING_RADIANS
        is_in_view = np.abs(wrapped(bearing - taker.heading)) < _SEATED_BEARING_RADIANS
        must_stay = ~mechanics.can_walk | mechanics.is_seated_by_user | (mechanics.locomotion.on_path & task.is_timed)
        stays = must_stay | (own.is_rooted & is_near & is_before_it & is_in_view)
        beckons = must_stay & ~mechanics.locomotion.on_path & ~taker.is_rooted

        place = meeting_place(own, taker, self._overhang(situation), beckons & ~is_acting)
        clear = mechanics.carry.radius + _OVER_A_TABLE_METRES
        under = surface_at(situation.solids, (place - UP * clear[:, None])[who], clear[who], 0.0)
        place[who, 2] = under[:, 2] + clear[who]
        # Once its hand is there, the taker's lean must not draw it on.
        moves = who & ((now < self._due - _HELD_OUT_TIME * self._build.tempo) | mechanics.locomotion.on_path)
        self._place[moves], self._face[who] = place[moves], task.place[who]
        # For one who is trying and falls short, it holds the thing out further.
        short = (taker.shoulders - self._place) * (1 - UP)
        helps = who & (now > self._due + _FEELING_SECONDS) & np.isinf(self._passed_at) & (length(short) > taker.reach)
        helps &= length((self._place - own.shoulders)[:, :2]) < LEANING_STRETCH * own.reach
        self._place[helps] += (unit(short) * _HELPING_SPEED * DECISION * self._build.tempo[:, None])[helps]

        problem = first_problem(
            (~mechanics.body.has_arms, Problem.NO_ARMS),
            (taker.reach == 0, Problem.NO_TAKER),
            (~rig.has_hold & (situation.held < 0), Problem.HANDS_EMPTY),
        )
        walk = beckons * np.maximum(apart - own.reach - taker.reach, 0.0) / _BECKONED_SPEED
        is_due = now > task.deadline - _ADDRESSING_SECONDS - walk
        is_close = beckons | (apart < _ADDRESSING_METRES * np.maximum(own.reach, taker.reach) / _ADULT_REACH_METRES)
        addresses = who & (problem == 0) & rig.has_hold & ((is_due & is_close) | is_acting) & np.isinf(self._passed_at)
        self._address(addresses, task, beckons)

        tempo = np.maximum(self._build.tempo, np.sqrt(taker.reach / _ADULT_REACH_METRES))
        # One who comes for it is waited for, though not for ever.
        is_ready = rig.has_hold & (is_near | ~beckons | (task.is_timed & (now > task.deadline + _PATIENCE_SECONDS)))
        plan = Plan(self._gaze(now, self._due), problem, False, _OFFERING_TIME * tempo, stays, is_ready, _SPARE_SECONDS)

        stand = self._place_to_stand(who & ~stays & ~is_acting & (problem == 0), upright, taker, situation, progress)
        goal = np.column_stack([stand, meeting_height(upright, taker)])
        before_it = columns(*direction_of(taker.heading).T, 0.0) * (taker.is_rooted * taker.reach / 2)[:, None]
        return plan, Destination(goal, facing=taker.shoulders + before_it, is_for_hands=True)

    def _place_to_stand(
        self, who: Bools, own: Figures, taker: Figures, situation: Situation, progress: Progress
    ) -> Floats:
        """(A, 2) It keeps to its choice while the taker stays put, and does not turn away from it."""
        stand, chosen_for = self._stand[situation.priority], self._chosen_for[situation.priority]
        now_at = np.column_stack([taker.shoulders[:, :2], taker.heading])
        has_moved = ~(length((now_at - chosen_for)[:, :2]) < _MOVED_METRES * taker.reach / _ADULT_REACH_METRES)
        bearing = heading_of(stand - now_at[:, :2])
        turned_off = np.abs(wrapped(now_at[:, 2] - bearing)) - np.abs(wrapped(chosen_for[:, 2] - bearing))
        # Until it sets off, the taker may also turn toward it, and spare it the way round.
        is_stale = np.where(progress.has_begun, turned_off, np.abs(turned_off)) > _TURNED_RADIANS
        for row in np.flatnonzero(who & (progress.is_new | has_moved | is_stale)).tolist():
            extra = float(self._overhang(situation)[row])
            others = situation.vicinity.others(row) if situation.truths else None
            stand[row] = place_to_stand(select(own, row), select(taker, row), extra, situation.solids, others)
            chosen_for[row] = now_at[row]
        chosen_for[progress.is_new & ~who] = np.nan
        return stand

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        rig, carry, intent, now = self._rig, self._mechanics.carry, self._mechanics.intent, situation.now
        self._thing[starts], self._hands[starts] = carry.thing[starts], carry.hands[starts]
        self._due[starts] = np.where(task.is_timed, task.deadline, now + plan.seconds)[starts]
        has_gone = (situation.in_hands != self._thing[:, None]).all(axis=1)
        has_passed = has_gone & (now + DECISION > self._due)
        parts = self._note_passing(who, has_passed, now)
        problem = Problem.HANDS_EMPTY * (who & has_gone & ~has_passed)
        if (is_left := who & ~has_gone & (now > self._due + _PATIENCE_SECONDS)).any():
            problem[is_left] = situation.knowledge.company.excuses(task.stimulus[is_left])

        holds_out, tempo = who & ~parts & (problem == 0), self._build.tempo
        out_at = self._due - np.maximum(_HELD_OUT_TIME * tempo, plan.seconds - _TAKING_TIME * tempo)
        radius = np.where(starts, carry.radius, self._reach.aim.radius)
        if len(rows := np.flatnonzero(starts)):
            # A hand that is still coming back from its last reach goes on from where it is.
            is_out = rig.move(rows).value(REACH[:, 0]).max(axis=1, keepdims=True)
            felt = carry.held_at(rows, self._mechanics.pose, self._hands[rows])
            self._astray[rows] = (felt - self._place[rows]) * np.sqrt(np.maximum(is_out, 0.0))
        left = smoothstep((self._arrives - rig.now) / _TAKING_TIME)[:, None]
        sets_out = self._bring_hands(
            holds_out, self._place + self._astray * left, radius, self._hands, out_at, False, _BACK_OF_IT_WRAP
        )
        if len(rows := np.flatnonzero(sets_out)):
            rig.move(rows).key(HOLD, (self._arrives[rows] - rig.now[rows], 0.0))
            self._due[rows] = np.maximum(self._due, (self._arrives + _TOUCHING_TIME) * tempo)[rows]
        intent.hands_over_at[holds_out], intent.passing[who] = self._due[holds_out], self._thing[who]
        # It is known to have gone only at the decision after.
        has_landed = np.isfinite(self._passed_at)
        self.cancel(parts)
        return Status(parts, problem, has_landed=has_landed)

    def _address(self, who: Bools, task: Task, beckons: Bools) -> None:
        intent, carry = self._mechanics.intent, self._mechanics.carry
        intent.addressing[who], intent.passing[who] = task.stimulus[who], carry.thing[who]
        intent.meeting[who], intent.look[who] = self._place[who], self._face[who]
        intent.giving_side[who], intent.beckons[who] = (carry.hands @ SIDES)[who], beckons[who]

    def _taker(self, who: Bools, task: Task, situation: Situation) -> Figures:
        """The rows of others are its own. A behaviour has the taker where it believes it to be."""
        taker = self._own_figure()
        assign(taker, np.flatnonzero(who), situation.knowledge.company.figures(task.stimulus[who]))
        if situation.truths is None:
            believed = situation.knowledge.things().position[np.arange(len(who)), task.stimulus]
            taker.shoulders[who, :2] = believed[who, :2]
        return taker

    def _overhang(self, situation: Situation) -> Floats:
        half_size = situation.knowledge.things().half_size[np.arange(len(self._due)), self._mechanics.carry.thing]
        return clamp(length(half_size[:, :2]) - _HANDY_HALF_METRES, 0.0, _LONGEST_HALF_METRES)


class Take(_Passing):
    offer = Offer("take", "taking", "object", is_an_answer=True)

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        nothing = Offers(*map(np.array, ([NO_STIMULUS], [NO_STIMULUS], [[0.0] * 3], [np.inf], [0.0], [False])))
        self._offers = repeated(nothing, mechanics.agents)
        self._radius, self._offered_at = np.zeros((2, mechanics.agents))
        self.excuse: Ints = np.full(mechanics.agents, Problem.OFFER_UNSEEN)

    def notice(self, offers: Offers | None, is_free: Bools) -> Bools:
        """At a decision. Returns those that answer an offer."""
        self._offers.thing[:], self.excuse[:] = NO_STIMULUS, Problem.OFFER_UNSEEN
        if offers is not None:
            assign(self._offers, rows := np.flatnonzero(offers.thing >= 0), select(offers, rows))
            self.excuse[(offers.thing >= 0) & ~is_free] = Problem.TAKER_BUSY
        return (self._offers.thing >= 0) & is_free

    def cancel(self, who: Bools) -> None:
        super().cancel(who)
        self._mechanics.carry.is_shared[who] = False

    @property
    def is_committed(self) -> Bools:
        """(A,) Its hand is at the thing, which would fall if it drew back now."""
        is_due = self._mechanics.now > self._offers.time - _TOUCHING_TIME * self._build.tempo
        return np.isfinite(self._arrives) & is_due

    def needs(self) -> Bools | bool:
        """It does not walk off with the giver's hand still by the thing."""
        is_parting = self._mechanics.now < self._parts_at
        return bool(np.count_nonzero(is_parting)) and is_parting[:, None] & mask_of(Part.LEGS)

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        mechanics, offers, now, tempo = self._mechanics, self._offers, situation.now, self._build.tempo
        things, everyone, own = situation.knowledge.things(), np.arange(len(who)), self._own_figure()
        thing, giver = (everyone, task.stimulus), (everyone, np.where(offers.giver >= 0, offers.giver, task.stimulus))
        is_offered, is_reaching = who & (offers.thing == task.stimulus), np.isfinite(self._arrives)
        is_known = things.known[thing]
        # It makes for where the giver's hand is going, and then for where it sees the thing to be.
        nearing = smoothstep((now - offers.time) / (_HELD_OUT_TIME * tempo) + 3 / 2) * is_known
        place = offers.place + (things.position[thing] - offers.place) * nearing[:, None]
        self._place[is_offered], self._face[is_offered] = place[is_offered], things.position[giver][is_offered]
        sizes = is_offered & ~is_reaching
        self._radius[sizes] = self._radius_of(task.stimulus, things.half_size[thing])[sizes]

        has_a_hand = mechanics.carry.hands_to_take(0 * self._radius, self._radius).any(axis=1) | is_reaching
        has_a_hand &= mechanics.body.has_arms
        is_seen = things.in_sight[thing] | is_reaching
        excuse = first_problem(
            (~has_a_hand, Problem.TAKER_FULL), (~is_seen, Problem.OFFER_UNSEEN), (who, Problem.TOO_FAR_APART)
        )
        self.excuse[is_offered] = excuse[is_offered]
        is_due = now > offers.time - _TAKING_TIME * tempo
        is_far = length((offers.place - own.shoulders)[:, :2]) > LEANING_STRETCH * own.reach
        is_ready, stays = has_a_hand & is_seen & is_due, own.is_rooted | (is_due & ~(offers.beckons & is_far))
        attends = np.where(is_due, task.stimulus, giver[1])
        looks_at = np.where((is_due & ~is_seen)[:, None], self._place, self._gaze(now, offers.time))
        plan = Plan(looks_at, 0, ~is_offered & ~is_reaching, 0.0, stays, is_ready, attends=attends)
        goal = np.where(offers.beckons[:, None], offers.place, np.nan)
        distance = stretch_of(own, offers.place[:, 2])
        return plan, Destination(goal, distance, facing=self._face, is_for_hands=True)

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        mechanics, offers, now = self._mechanics, self._offers, situation.now
        if starts.any():
            right = columns(*direction_of(self._rig.root.heading - np.pi / 2).T, 0.0)
            bias = _HAND_BIAS * offers.side * self._build.arm_reach * self._build.scale
            hands = self._free_hands(starts, self._place + right * bias[:, None], self._radius)
            self._thing[starts], self._hands[starts] = task.stimulus[starts], hands[starts]
        has_it = (situation.in_hands == self._thing[:, None]).any(axis=1)
        parts = self._note_passing(who, has_it, now)
        # The offer is over a moment before it feels the weight.
        self._offered_at[who & (offers.thing == self._thing)] = now
        parts |= who & np.isinf(self._passed_at) & (now > self._offered_at + _SHARING_SECONDS)
        reaches, there_at = who & ~parts, offers.time - _TOUCHING_TIME * self._build.tempo
        is_short = ~has_it & (now > offers.time + _FEELING_SECONDS)
        mechanics.intent.taking[reaches] = mechanics.intent.passing[reaches] = self._thing[reaches]
        self._bring_hands(reaches, self._place, self._radius, self._hands, there_at, is_short, _BACK_OF_IT_WRAP)
        mechanics.carry.is_shared[who] = reaches[who]
        if (keeps := parts & has_it).any():
            mechanics.carry.feel(situation.in_hands, mechanics.pose)
            self._arrives[keeps], self._passed_at[keeps] = np.inf, np.inf
        self.cancel(parts & ~has_it)
        return Status(parts)
