"""Sitting on a chair, bench, bed or step, and getting up again. Named lengths are in the body's own units."""

from dataclasses import dataclass, fields, replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, columns, select
from ...basics.clock import DECISION
from ...basics.geometry import RIGHT, UP, clamp, direction_of, heading_of, length, turned_by, wrapped
from ..body import controls as control
from ..body.build import STANDING_HEIGHT
from ..body.controls import Move
from ..body.ground import Solids, surface_at
from ..body.parts import WHOLE_BODY, Part, mask_of
from ..body.skeleton import FEET, SHINS, SIDES, THIGHS, Pose
from ..moves.mechanics import Mechanics
from ..navigation.destination import Destination
from ..navigation.seats import Seat, find_seat
from ..poses import sitting
from ..poses.key_pose import Angles, KeyPose, both, play
from ..poses.stances import StancePose
from ..poses.step import step
from ..requests.kinds import Movement
from ..requests.problems import Problem
from ..requests.tasks import Offer, Task
from ..requests.vicinity import Passers
from .skill import Plan, Progress, Situation, Status, TaskSkill, first_problem

_CLOSING_UP_TIME = 0.9  # For the last steps, after it has arrived.
_WAITING_TIME = 0.1  # That a timed one gives them on top of that.
_HURRIED_SHARE = 0.65
_SLIDING_IN = 0.3  # One who would be late takes so much more of its way as it goes down.
_ASTRAY = 0.17  # A foot that is further from its place steps there.
_STEP_TIME = 0.42
_STILL_SPEED = 0.15
_ON_THE_SEAT = 0.3  # A pelvis this near to a seat is on it.
_IN_VIEW = 0.7  # From nearer, it no longer looks at the seat.
_SEARCH_SECONDS = 0.5  # A seat that moves is looked over again this often.
_MOVED_METRES = 0.01
_MOST_TWIST_DEGREES = 35.0
# Where a table is felt for, from the pelvis.
_TABLE_AHEAD = np.linspace(0.2, 0.5, 16)
_TABLE_HEIGHTS = (0.1, 0.42)
# How a character that the user has seated is known.
_SEATED_HEIGHT = 0.75
_SEATED_THIGH_DROP = 0.6  # As a share of its length.
_RISING_FEET_AHEAD = (0.25, 0.5)
_DEEPEST_FLOOR = 0.6  # Under the feet of one that the user has seated.

_HandKeys = tuple[tuple[float, Floats], ...]


@dataclass(frozen=True)
class _Fit:
    """How one body sits on one seat."""

    target: Floats  # What it was aimed at, and when that was looked over.
    time: float
    problem: Problem
    pelvis: Floats  # (3,) In the world, in metres.
    stand: Floats  # (3,) Likewise, between the feet.
    heading: float = 0.0
    heel: float = 0.0
    lift: float = 0.0  # Of feet that hang.
    leeway: float = np.inf  # How far the pelvis can come forward before the belly meets a table.


class Sit(TaskSkill):
    offer = Offer("sit", "sitting down", takes_facing=True, beat="It meets the seat", verb="sit on", icon="SORT_ASC")
    is_seen_through = True

    def __init__(self, mechanics: Mechanics) -> None:
        super().__init__(mechanics)
        self._fits: dict[tuple[int, int], _Fit] = {}  # By priority and row.
        self._meets_at = np.full(mechanics.agents, -np.inf)  # In seconds.
        self._moved_at = np.full(mechanics.agents, -np.inf)
        self._leeway = np.full(mechanics.agents, np.inf)  # Of the seat that each is on.
        self._on_table = np.zeros((mechanics.agents, 2), bool)  # Its hands.
        self._own: Pose | None = None

    def plan(self, who: Bools, task: Task, situation: Situation, progress: Progress) -> tuple[Plan, Destination]:
        mechanics, scale = self._mechanics, self._build.scale
        pelvis, stand, facing = np.zeros((3, len(who), 3))
        problem, is_descending = (
            first_problem((~mechanics.can_walk, Problem.NO_LEGS), (task.is_person, Problem.NO_SEAT)),
            situation.now < self._meets_at + DECISION,
        )
        for row in np.flatnonzero(who & (problem == 0)).tolist():
            fit = self._fit_for(row, task, situation, progress.is_new[row])
            shift = task.place[row] - fit.target
            problem[row], pelvis[row], stand[row] = fit.problem, fit.pelvis + shift, fit.stand + shift
            if situation.truths and not fit.problem:
                # The knees of one who sits there leave no room to wait before it.
                others = situation.vicinity.others(row)
                problem[row] = Problem.SEAT_TAKEN * self._is_taken(
                    select(others, others.are_standing), pelvis[row], row
                )
            facing[row] = stand[row] + np.append(direction_of(np.array(fit.heading)), 0.0) * scale[row]
        is_on_it = self._rig.holds_posture & (length((pelvis - mechanics.position)[:, :2]) < _ON_THE_SEAT * scale)
        locomotion, tempo = mechanics.locomotion, self._build.tempo
        self._moved_at[length(locomotion.trajectory.velocity) > _STILL_SPEED] = situation.now
        # It lets its feet close up first, but does not wait on them for ever.
        has_closed_up = locomotion.footsteps.settled | (situation.now > self._moved_at + _CLOSING_UP_TIME * tempo)
        is_overdue = task.is_timed & (situation.now > task.deadline - (sitting.CONTACT_TIME - _WAITING_TIME) * tempo)
        plan = Plan(
            pelvis,
            problem,
            is_met=is_on_it & ~is_descending,
            seconds=sitting.CONTACT_TIME * tempo,
            stays=is_on_it,
            is_ready=locomotion.footsteps.feet.planted.all(axis=1) & (has_closed_up | is_overdue) & ~is_on_it,
            spare_seconds=_CLOSING_UP_TIME * tempo,
            looks=task.is_timed & (length(stand[:, :2] - locomotion.place) > _IN_VIEW * scale),
        )
        return plan, Destination(stand, facing=facing, is_exact=True, slack=_SLIDING_IN * scale * is_overdue)

    def act(self, who: Bools, task: Task, plan: Plan, situation: Situation, starts: Bools) -> Status:
        problem = np.zeros(len(who), int)
        for row in np.flatnonzero(starts).tolist():
            if situation.truths and self._is_taken(situation.vicinity.others(row), plan.point[row], row):
                problem[row] = Problem.SEAT_TAKEN
                continue
            share = (task.deadline[row] - situation.now) / plan.seconds[row] if task.is_timed[row] else 1.0
            pace = max(share, _HURRIED_SHARE)
            self._meets_at[row] = situation.now + pace * plan.seconds[row]
            fit = replace(self._fits[situation.priority, row], pelvis=plan.point[row])
            self._sit_down(np.array([row]), fit, task.facing[row], pace, situation.solids)
        return Status(situation.now + DECISION / 2 >= self._meets_at, problem)

    def _is_taken(self, others: Passers, seat: Floats, row: int) -> bool:
        is_on_it = length(others.place[:, :2] - seat[:2]) < _ON_THE_SEAT * self._build.scale[row]
        return bool((is_on_it & others.is_person & (np.abs(others.place[:, 2] - seat[2]) < others.height / 2)).any())

    def time_to_leave(self) -> Floats:
        return (sitting.RISEN_TIME * self._build.tempo + DECISION) * self._rig.holds_posture

    def leave(self, who: Bools, seconds: Floats, situation: Situation) -> None:
        rig, rows = self._rig, np.flatnonzero(who & (situation.now >= self._meets_at))
        if not len(rows):
            return
        theirs = rows[~rig.legs_keyed[rows]]
        pace = clamp(seconds / self._build.tempo / sitting.RISEN_TIME, _HURRIED_SHARE, 1.0)
        rig.claim(rows, Movement.POSTURE, WHOLE_BODY, pace[rows] * sitting.RISEN_TIME)
        if len(theirs):
            self._take_over(theirs, situation.solids)
        rig.leave_posture(rows)
        for row in rows.tolist():
            _stand_up(
                rig.move(np.array([row]), pace=pace[row]), ~rig.holding[row], self._on_table[row], self._leeway[row]
            )
        self._leeway[rows], self._on_table[rows] = np.inf, False

    def needs(self) -> Bools | bool:
        is_seated = self._rig.holds_posture
        return bool(np.count_nonzero(is_seated)) and is_seated[:, None] & mask_of(Part.LEGS)

    def advance(self) -> None:
        """Keep up with whom the user has seated."""
        mechanics, rig, own = self._mechanics, self._rig, self._mechanics.own
        if own is self._own:
            return
        self._own = own
        theirs = (
            mechanics.body.has_legs & ~(mechanics.free_parts | mechanics.kept_parts)[:, Part.LEGS] & ~rig.legs_keyed
        )
        if not (theirs | mechanics.is_seated_by_user).any():
            return
        thighs = own.position[:, SHINS] - own.position[:, THIGHS]
        height = own.position[:, THIGHS, 2].mean(axis=1) / self._build.scale - mechanics.home.place[:, 2]
        is_seated = (-thighs[..., 2] < _SEATED_THIGH_DROP * length(thighs)).all(axis=1) & (height < _SEATED_HEIGHT)
        is_seated &= theirs & mechanics.locomotion.stays_home & mechanics.home.stands
        is_seated &= ~mechanics.sources.played_parts[:, Part.LEGS]
        rig.leave_posture(np.flatnonzero(mechanics.is_seated_by_user & ~is_seated))
        rows = np.flatnonzero(is_seated)
        rig.hold_posture(rows, replace(select(rig.rest, rows), pelvis=height[rows, None] * UP))

    def _fit_for(self, row: int, task: Task, situation: Situation, is_new: bool) -> _Fit:
        key, target = (situation.priority, row), task.place[row]
        fit = self._fits.get(key)
        if fit and not is_new and length(target - fit.target) < _ON_THE_SEAT * self._build.scale[row]:
            is_as_it_was = length(target - fit.target) < _MOVED_METRES and not fit.problem
            if is_as_it_was or situation.now < fit.time + _SEARCH_SECONDS:
                return fit
        # Only a beat is told where others are going to sit.
        taken = [
            one.pelvis
            for (lane, other), one in self._fits.items()
            if other != row and situation.truths and lane == key[0]
        ]
        scale, position = float(self._build.scale[row]), self._mechanics.position[row]
        seat = find_seat(situation.solids, target, task.half_size[row], task.facing[row], position, scale, taken)
        if isinstance(seat, Problem):
            self._fits[key] = _Fit(target.copy(), situation.now, seat, *np.full((2, 3), np.nan))
        else:
            self._fits[key] = self._fitted(row, seat, target.copy(), situation.now)
        return self._fits[key]

    def _fitted(self, row: int, seat: Seat, target: Floats, now: float) -> _Fit:
        build, scale = select(self._build, row), self._build.scale[row]
        flesh = self._mechanics.body.seat_depth[row] / scale - sitting.FLESH_GIVE
        shin, height = build.leg - build.thigh, (seat.edge[2] - seat.floor) / scale + flesh

        def slope_to(knee: Floats) -> Floats:
            return np.degrees(np.arcsin(clamp((height - knee) / build.thigh, -1.0, 1.0)))

        heel = sitting.HEEL_RISE(slope_to(build.ankle + shin))
        knee = build.ankle + shin + sitting.BALL_SHARE * build.foot * np.sin(np.radians(heel))
        slope, lift = slope_to(knee), 0.0
        if slope > sitting.STEEPEST_THIGH:
            slope, heel, lift = np.array(0.0), np.array(sitting.HANGING_HEEL), height - knee
        pressing = sitting.EDGE_PRESS / np.tan(np.radians(np.maximum(slope, 1.0)))
        depth = seat.depth / scale - max(self._mechanics.figure.back[row] / scale - sitting.USUAL_BACK, 0.0)
        inset = max(min(sitting.SUPPORTED_THIGH_SHARE * build.thigh, pressing, depth), sitting.LEAST_PERCH)
        ankles = build.thigh * np.cos(np.radians(slope)) + shin * np.sin(np.radians(sitting.SHIN_SLOPE(slope)))
        ahead = np.append(direction_of(np.array(seat.heading)), 0.0) * scale
        # The pelvis rides as much higher, so that thigh and seat only touch.
        eased = inset * np.tan(np.radians(np.maximum(slope, 0.0)))
        pelvis = seat.edge - ahead * inset + UP * (flesh + eased) * scale
        room = (seat.room - self._mechanics.figure.front[row]) / scale
        heels = max(min(max(ankles - inset, sitting.HEEL_ROOM), room), sitting.LEAST_HEEL_ROOM)
        stand = (seat.edge + ahead * heels) * (1 - UP) + UP * seat.floor
        problem = Problem.SEAT_TOO_HIGH * bool(height > sitting.HIGHEST_PELVIS)
        leeway = max(room + inset - sitting.BELLY_ROOM, 0.0)
        return _Fit(target, now, Problem(problem), pelvis, stand, seat.heading, float(heel), float(lift), float(leeway))

    def _sit_down(self, rows: Ints, fit: _Fit, facing: Floats, pace: float, solids: Solids | None) -> None:
        rig = self._rig
        rig.claim(rows, Movement.POSTURE, WHOLE_BODY, pace * sitting.SETTLED_TIME, np.array([fit.heading]))
        rig.claim(rows, Movement.POSTURE, mask_of(Part.LEGS), np.inf)
        move, seated = rig.move(rows, pace=pace), rig.local(rows, fit.pelvis[None])
        twist = np.nan_to_num(np.degrees(wrapped(heading_of(facing - fit.pelvis) - fit.heading)))
        bend = np.add(sitting.SEATED.bend, columns(clamp(twist, -_MOST_TWIST_DEGREES, _MOST_TWIST_DEGREES), 0.0, 0.0))
        posture = StancePose(*(np.array([getattr(sitting.SEATED, one.name)], float) for one in fields(StancePose)))
        rig.hold_posture(rows, replace(posture, pelvis=seated, bend=bend, heel=np.array([fit.heel])))

        standing, self._leeway[rows] = move.value(control.PELVIS), fit.leeway
        path = sitting.HITCH if fit.lift else sitting.DESCENT
        keys = [(one.time, _between(standing, seated, one, fit.leeway)) for one in path.pelvis]
        if fit.lift:
            keys[-1][1][:, 2] = np.maximum(keys[-1][1][:, 2], seated[:, 2] + sitting.HITCH_CLEARANCE)
        landing = (sitting.CONTACT_TIME, seated + UP * sitting.FLESH_GIVE, -UP * sitting.CONTACT_SPEED)
        move.key(control.PELVIS, *keys, landing, (sitting.CONTACT_TIME + sitting.SINKING_TIME, seated))
        leans = _lessened(sitting.SITTING_DOWN, sitting.TABLE_LEAN_SHARE(np.array(fit.leeway)))
        play(
            move,
            (*leans, KeyPose(sitting.SETTLED_TIME, turn=sitting.SEATED.turn, bend=Angles(*bend[0]))),
        )
        move.key(control.FOOT_YIELDS, (sitting.SINKING_TIME, 0.0))
        move.key(control.SPLAY, (sitting.CONTACT_TIME, sitting.KNEE_SPLAY))
        move.key(control.HEEL, (path.feet_from, 0.0), (path.feet_until, fit.heel))
        move.key(control.FOOT_TARGET[:, 2], (path.feet_from, 0.0), (path.feet_until, fit.lift))
        self._rest_hands(rows, move, seated[0], fit.lift, solids)
        if not fit.lift:
            _close_up(move, rig.local(rows, fit.stand[None])[:, :2], self._build.hip[rows])

    def _rest_hands(self, rows: Ints, move: Move, pelvis: Floats, lift: float, solids: Solids | None) -> None:
        """On a table if there is one before it, and otherwise on its thighs."""
        rig, row = self._rig, int(rows[0])
        build, scale, root = select(self._build, row), self._build.scale[row], select(rig.root, row)
        drop = pelvis[2] - lift - build.ankle - (build.leg - build.thigh)
        past_belly = min(
            self._mechanics.figure.front[row] / scale / build.thigh + sitting.PAST_THE_BELLY, sitting.KNEE_SHARE
        )
        share = max(sitting.LAP_THIGH_SHARE(-drop), past_belly)
        thigh = np.array([0.0, np.sqrt(max(build.thigh**2 - drop**2, 0.0)), -drop]) * share
        on_top = UP * (sitting.LAP_FLESH_SHARE * self._mechanics.body.seat_depth[row] / scale + sitting.WRIST_HEIGHT)
        wrists = pelvis + thigh + on_top + np.outer(SIDES, [build.hip + sitting.LAP_HAND_OUTWARD, 0.0, 0.0])
        for side, across in enumerate(SIDES * sitting.TABLE_HAND_ACROSS):
            line = pelvis + columns(across, _TABLE_AHEAD, _TABLE_HEIGHTS[0])
            points = (root.origin + turned_by(line, root.heading)) * scale
            rise = (surface_at(solids, points, np.ptp(_TABLE_HEIGHTS) * scale, 0.0) - points)[:, 2] / scale
            self._on_table[row, side] = (rise > 0).any()
            if self._on_table[row, side]:
                edge = (rise > 0).argmax()
                wrists[side] = line[edge] + [0.0, sitting.TABLE_HAND_INSET, rise[edge] + sitting.WRIST_HEIGHT]
        free = ~rig.holding[rows]
        apart = (wrists + np.outer(SIDES, RIGHT) * sitting.HANDS_APART(STANDING_HEIGHT - pelvis[2])).reshape(1, -1)
        rig.curves.restart(rows, control.PROP.ravel(), apart, 0 * apart, DECISION)
        move.key(control.PROP, (sitting.HANDS_DOWN_TIME, apart), (sitting.SETTLED_TIME, wrists.reshape(1, -1)))
        move.key(control.PROP_TURN, (sitting.HANDS_LEAVE_TIME, SIDES * sitting.FINGERS_INWARD))
        move.key(control.PROPPED, (sitting.HANDS_LEAVE_TIME, 0.0), (sitting.HANDS_DOWN_TIME, free))
        _key_hands(move, free[0], ((sitting.HANDS_RAISED_TIME, sitting.SEATED.hand),), sitting.CARRYING_DOWN)

    def _take_over(self, rows: Ints, solids: Solids | None) -> None:
        """Put the controls in the pose in which the user has seated it."""
        mechanics, rig, scale = self._mechanics, self._rig, self._build.scale[rows]
        ankles = mechanics.own.position[rows][:, FEET].mean(axis=1)
        soles = np.column_stack([ankles[:, :2], rig.root.origin[rows, 2] * scale])
        floor = surface_at(solids, soles, self._build.ankle[rows] * scale, _DEEPEST_FLOOR * scale.max())[:, 2]
        rig.root.origin[rows, 2] = mechanics.locomotion.footsteps.own_level[rows] = floor / scale
        mechanics.locomotion.halt(np.isin(np.arange(mechanics.agents), rows))
        ahead, hip = clamp(rig.local(rows, ankles)[:, 1], *_RISING_FEET_AHEAD), self._build.hip[rows]
        lift = np.maximum(soles[:, 2] - floor, 0.0) / scale
        for channels, value in (
            (control.PELVIS, rig.local(rows, mechanics.own.position[rows][:, THIGHS].mean(axis=1))),
            (control.FOOT_TARGET.ravel(), columns(-hip, ahead, lift, hip, ahead, lift)),
            (np.r_[control.FOOT_GROUND.ravel(), control.FOOT_YAW.ravel()], np.zeros((len(rows), 4))),
        ):
            rig.curves.restart(rows, channels, value, 0 * value, DECISION)


def _close_up(move: Move, stand: Floats, hip: Floats) -> None:
    """A foot that a hurried arrival has left in its stride steps to its place."""
    start = 0.0
    for foot, side in enumerate(SIDES):
        spot, place = move.value(control.FOOT_TARGET[foot]), stand + columns(side * hip, 0.0)
        if length(place - spot[:, :2]) > _ASTRAY:
            yaw, times = move.value(control.FOOT_YAW[foot]), start + np.array([[0.0], [_STEP_TIME]])
            play(move, step(foot, spot, 0 * place, yaw, place, 0 * yaw, *times))
            start += _STEP_TIME


def _key_hands(move: Move, is_free: Bools, free: _HandKeys, carrying: _HandKeys) -> None:
    for side in range(2):
        keys = free if is_free[side] else carrying
        move.key(control.HAND[side], *((time, both(hand).reshape(2, -1)[side]) for time, hand in keys))


def _stand_up(move: Move, is_free: Bools, on_table: Bools, leeway: float) -> None:
    seated, feet = move.value(control.PELVIS), move.value(control.FOOT_TARGET.ravel()).reshape(-1, 2, 3)
    standing = (
        feet.mean(axis=1) * (1 - UP)
        + UP * (STANDING_HEIGHT + move.value(control.FOOT_GROUND[:, 0]).mean(axis=1))[:, None]
    )
    path = sitting.SLIDING_OFF if feet[..., 2].max() > sitting.HITCH_CLEARANCE else sitting.ASCENT
    keys = [(one.time, _between(standing, seated, one, leeway)) for one in path.pelvis]
    move.key(control.PELVIS, *keys, (sitting.RISEN_TIME, standing))
    # The hands go along with the thighs, which would rise through them.
    rests = move.value(control.PROP.ravel())
    rises = ((time, (pelvis - seated) * sitting.HANDS_FOLLOWING) for time, pelvis in keys)
    rests[:, ::3] += SIDES * sitting.HANDS_APART((standing - seated)[:, 2:])
    move.key(control.PROP, *((time, rests + np.tile(rise, 2) * ~on_table.repeat(3)) for time, rise in rises))
    share = sitting.RISING_LEAN_SHARE((standing - seated)[:, 2:])
    play(move, _lessened(sitting.STANDING_UP, np.minimum(share, sitting.TABLE_LEAN_SHARE(np.array(leeway)))))
    _key_hands(move, is_free, sitting.RISING_HANDS, sitting.CARRYING_UP)
    for channels in (control.FOOT_TARGET[:, 2], control.HEEL):
        move.key(channels, (path.feet_from, move.value(channels.ravel())), (path.feet_until, 0.0))
    move.key(control.FOOT_YIELDS, (sitting.SINKING_TIME, 0.0))
    move.key(control.SPLAY, (sitting.HANDS_FREE_TIME, 0.0))
    move.key(
        control.FOOT_SLACK,
        (path.feet_until, move.value(control.FOOT_SLACK[:, 0])),
        (sitting.HANDS_FREE_TIME, 0.0),
    )
    for propped, pushes in zip(control.PROPPED, on_table, strict=True):
        stays, leaves = sitting.TABLE_PUSH_TIMES if pushes else (sitting.HANDS_PUSH_TIME, sitting.HANDS_FREE_TIME)
        move.key(propped, (stays, move.value(propped)), (leaves, 0.0))
    move.key(
        control.PROP_TURN, (sitting.HANDS_FREE_TIME, move.value(control.PROP_TURN[:, 0])), (sitting.RISEN_TIME, 0.0)
    )


def _lessened(leans: tuple[KeyPose, ...], share: Floats) -> tuple[KeyPose, ...]:
    return tuple(replace(one, turn=share * np.array(one.turn), bend=share * np.array(one.bend)) for one in leans)


def _between(standing: Floats, seated: Floats, waypoint: sitting.Waypoint, leeway: float) -> Floats:
    """The lower it is, the more it keeps within its `leeway`."""
    pelvis = standing + (seated - standing) * [waypoint.back, waypoint.back, waypoint.down]
    pelvis[:, 1] -= np.maximum(pelvis[:, 1] - seated[:, 1] - leeway, 0.0) * sitting.BEHIND_A_TABLE(
        np.array(waypoint.down)
    )
    return pelvis
