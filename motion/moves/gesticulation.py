"""Hands that talk: strokes on the accents of the speaker's own voice, laid over the arms that are free.

A stroke is prepared, made, held with a slight rebound, and retracted. Only the stroke itself is quick. Times are in
seconds, since the voice sets them.
"""

from math import pi

import cython
import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ..body.controls import ELBOW_OUT, FLAT_HAND, HAND, LOOSE_HAND, POINTING, PROP, PROPPED
from ..body.parts import Part
from ..poses.key_pose import left
from ..poses.strokes import ABOVE_SUPPORT, STROKES, USUAL_READY_WRIST, USUAL_SHARES, Stroke
from ..requests.kinds import Stance
from ..requests.speech import Delivery
from .mechanics import Mechanics

if not cython.compiled:
    from math import exp, log, sin

    from ...basics.scalars import clamp, lerp, minimum_jerk, smoothstep, square
    from ...basics.table import Table
    from ...basics.vectors import (
        TINY,
        Flag,
        Index,
        Vec,
        bool_at,
        float_at,
        int_at,
        mat_at,
        put,
        put_three,
        three_at,
        vec_at,
    )
    from ..body.controls import limb_value, limb_vector, to_world
    from ..body.skeleton import CHEST, arm_joints, side_sign

_PREPARATION_SECONDS = 1.0
_GATHERING = 1.3  # The exponent of its phase, so that a preparation gathers speed into its stroke.
_STROKE_SECONDS = 0.22
_LATE_SECONDS = 0.01  # It is fastest just before the accent, and furthest just after.
_REBOUND_SECONDS = 0.12
_HOLD_SECONDS = 0.4
_RETRACTION_SECONDS = 1.5
_COASTING_SECONDS = 0.12  # In which a sinking hand stops, to make ready again.
_LEAST_GAP_SECONDS = 0.8
_YIELDING_SECONDS = 0.3  # In which a hand leaves its gesture for other work.
_RESUMING_SECONDS = 0.8
_ARC_SHARE = 0.12  # Of a stroke's length, by which it rises on the way, so that it lands going down.
_RUNNING_SPEED = 2.2
# The share of a stroke that is left, by the seconds since its apex.
_RECOIL = Table({0.0: 1.0, _REBOUND_SECONDS: 0.8, 0.3: 0.66, 0.8: 0.35, 1.5: 0.0})
_CRUISE_FLATTENING = 0.035  # It takes a seventh off the top speed of a smooth step.

# Each second of talk earns a share of a stroke. It saves up, and then spends in a run of them, as people do.
_STROKES_PER_MINUTE = 21.0
_STROKES_PER_MINUTE_RANGE = (14.0, 25.0)
_LONGEST_EARNING_SECONDS = 3.0
_RUN_GAP_SECONDS = 1.9
_CREDIT_TO_BEGIN_RANGE = (0.8, 1.9)
_CREDIT_TO_GO_ON = 0.45
_CREDIT_OF_STRENGTH = 0.4  # By which the strongest accent needs less.
_FIRST_CREDIT = 0.9
_LEAST_RATE_SHARE = 0.5  # With gestures turned almost off.
_SAME_HANDS_CHANCE = 0.75  # Within a run.
_OTHER_HAND_CHANCE = 0.25
_LEFT_HANDED_CHANCE = 0.15
_OTHER_HAND_SIZE_SHARE = 0.85

# Vigour is 1 for the usual temper, and scales the number and the size of strokes.
_VIGOUR_BY_ALERTNESS = Table({0.0: 0.68, 0.5: 1.0, 1.0: 1.15})
_VIGOUR_BY_SHYNESS = Table({0.0: 1.05, 0.25: 1.0, 1.0: 0.7})
_RATE_BY_RESTLESSNESS = Table({0.0: 0.8, 1.0: 1.0, 3.0: 1.2})
_OWN_VIGOUR_RANGE = (0.92, 1.08)
_SIZE_RANGE = (0.8, 1.1)  # Of one stroke, by the strength of its accent and by chance.
_LIFT_BY_SIZE = Table({0.5: 0.72, 1.0: 1.0})
_SIZE_LIMITS = (0.75, 1.15)  # A smaller stroke is lost in its preparation.
_MOST_STRAY = 0.04  # Of an arm's length, each way.

# A shape is these controls of one hand.
_CONTROLS = np.column_stack([HAND, FLAT_HAND, POINTING, LOOSE_HAND, ELBOW_OUT])
_WRIST = slice(0, 3)
_PLACING = HAND.shape[1]  # So many come first, and place it.
_FIRST_ARM = int(Part.ARM_L)
_AT_EASE = int(Stance.AT_EASE)


def _shapes(stroke: Stroke, hand: Floats, flat: float) -> list[list[float]]:
    rest = flat, stroke.pointing, 1 - flat - stroke.pointing, stroke.elbow_out
    return [[*left(hand), *rest], [*hand, *rest]]


_READY = np.array([_shapes(one, one.ready, 0.0) for one in STROKES])
_APEX = np.array([_shapes(one, one.apex, one.flat) for one in STROKES])
_BOTH_CHANCES = np.array([one.both_chance for one in STROKES])
_USUAL_READY = Vec(USUAL_READY_WRIST[0], USUAL_READY_WRIST[1], USUAL_READY_WRIST[2])
_ABOVE_SUPPORT = Vec(ABOVE_SUPPORT[0], ABOVE_SUPPORT[1], ABOVE_SUPPORT[2])
# A hand that lies far forward, as on a table, strikes up and outward instead, or its elbow would lock.
_FAR_BY_SUPPORT = Table({0.45: 0.0, 0.65: 1.0})
_FAR_READY = Vec(0.0, -0.1, -0.06)
_FAR_THRUST = Vec(0.45, -0.85, 0.5)


class Gesticulation:
    def __init__(self, mechanics: Mechanics) -> None:
        self._mechanics, setup, agents = mechanics, mechanics.setup, mechanics.agents
        hand, vigour, *tastes = noise.uniform(setup.keys, "way of talking", 0, 2 + len(STROKES)).T
        self._leading = (hand > _LEFT_HANDED_CHANCE).astype(int)
        self._vigour = np.interp(vigour, (0, 1), _OWN_VIGOUR_RANGE) * _VIGOUR_BY_SHYNESS(setup.temperament.shyness)
        self._haste = _RATE_BY_RESTLESSNESS(setup.temperament.restlessness)
        shares = np.cumsum((0.25 + np.transpose(tastes)) * USUAL_SHARES, axis=1)
        self._tastes = shares / shares[:, -1:]
        self._credit = np.full(agents, _FIRST_CREDIT)
        self._weighed_at = np.full(agents, -np.inf)  # The last accent that it took or passed over.
        # Of each hand's last stroke.
        self._apex_at = np.full((agents, 2), -_HOLD_SECONDS - _RETRACTION_SECONDS)
        self._began = self._apex_at - _PREPARATION_SECONDS
        self._start, self._ready, self._apex = np.zeros((3, agents, 2, _CONTROLS.shape[1]))
        self._start_lift, self._coasting, self._top_lift, self._allowed = np.zeros((4, agents, 2))

    def add_to(self, controls: Floats, now: float, delivery: Delivery, free: Floats) -> Floats:
        """`free` (A, 2) is how far each arm may move. Returns how far it has taken each."""
        accents, apex_at, taken = delivery.speech.accent_at, self._apex_at, np.zeros(self._apex_at.shape)
        for row in range(len(apex_at)):
            amount, last = float_at(delivery.gestures, row), max(float_at(apex_at, row, 0), float_at(apex_at, row, 1))
            is_due = (
                amount > 0 and float_at(self._weighed_at, row) < float_at(accents, row) <= now + _PREPARATION_SECONDS
            )
            if not (is_due or now < last + _HOLD_SECONDS + _RETRACTION_SECONDS):
                continue
            step, shapes = float_at(self._mechanics.build.seconds, row), np.zeros(self._apex.shape[1:])
            is_idle = np.zeros(2, bool)
            for side in range(2):
                put(float_at(free, row, side) > 0 and self._is_idle(row, side), is_idle, side)
                allowed, before = amount if bool_at(is_idle, side) else 0.0, float_at(self._allowed, row, side)
                if now < float_at(apex_at, row, side) + _HOLD_SECONDS + _RETRACTION_SECONDS:
                    allowed = clamp(allowed, before - step / _YIELDING_SECONDS, before + step / _RESUMING_SECONDS)
                    self._find_shape(row, side, now, shapes)
                    share = self._lift(row, side, now) * allowed * float_at(free, row, side)
                    self._lay_over(controls, row, side, shapes, share)
                    put(1 - square(1 - share), taken, row, side)
                put(allowed, self._allowed, row, side)
            # No hand leaves a stroke before it has rebounded.
            if is_due and now > last + _REBOUND_SECONDS:
                self._weigh_accent(row, now, delivery, is_idle, shapes)
        return taken

    def _is_idle(self, row: Index, side: Index) -> Flag:
        mechanics, rig = self._mechanics, self._mechanics.rig
        return (
            bool_at(mechanics.free_parts, row, _FIRST_ARM + side)
            and not int_at(rig.claims.owner, row, _FIRST_ARM + side)
            and not (bool_at(rig.holding, row, side) or bool_at(mechanics.reach.hands, row, side))
            and int_at(rig.stance, row) == _AT_EASE
            and vec_at(mechanics.locomotion.trajectory.velocity, row).length() < _RUNNING_SPEED
        )

    def _weigh_accent(self, row: int, now: float, delivery: Delivery, is_idle: Bools, shapes: Floats) -> None:
        """Begin a stroke, if it is worth one. The hands that are up have those `shapes`."""
        vigour = float(self._vigour[row] * _VIGOUR_BY_ALERTNESS(delivery.alertness[row]))
        accent_at, strength = float(delivery.speech.accent_at[row]), float(delivery.speech.accent[row])
        if not (self._takes(row, accent_at, strength, vigour, delivery.gestures[row]) and is_idle.any()):
            return
        lifts = np.array([[self._lift(row, 0, time), self._lift(row, 1, time)] for time in (now, now + TICK)])
        hands = self._choose(row, accent_at, strength, vigour, is_idle)
        lift, next_lift = lifts[:, hands]
        self._start[row, hands] = np.where(lift[:, None] > 0, shapes[hands], self._ready[row, hands])
        self._coasting[row, hands] = (next_lift - lift) * _COASTING_SECONDS / TICK
        self._start_lift[row, hands], self._began[row, hands] = lift, now

    def _takes(self, row: int, accent_at: float, strength: float, vigour: float, amount: float) -> bool:
        """Whether that accent gets a stroke."""
        rate = np.clip(_STROKES_PER_MINUTE * vigour * self._haste[row], *_STROKES_PER_MINUTE_RANGE) / 60
        rate *= np.interp(amount, (0, 1), (_LEAST_RATE_SHARE, 1))
        self._credit[row] += rate * min(accent_at - self._weighed_at[row], _LONGEST_EARNING_SECONDS)
        self._weighed_at[row], gap = accent_at, accent_at - self._apex_at[row].max()
        to_begin = np.interp(self._draws(row, "run", accent_at, 1)[0], (0, 1), _CREDIT_TO_BEGIN_RANGE)
        needed = (_CREDIT_TO_GO_ON if gap < _RUN_GAP_SECONDS else to_begin) - _CREDIT_OF_STRENGTH * strength
        takes = bool(gap > _LEAST_GAP_SECONDS and self._credit[row] >= needed)
        self._credit[row] -= takes
        return takes

    def _choose(self, row: int, accent_at: float, strength: float, vigour: float, is_idle: Bools) -> Ints:
        """Set up a stroke, and return the hands that make it."""
        taste, both, other, same, size, *stray = self._draws(row, "stroke", accent_at, 8)
        kind, last = int(np.searchsorted(self._tastes[row], taste)), self._apex_at[row]
        is_leading = np.arange(2) == self._leading[row]
        chosen = (is_leading != (other < _OTHER_HAND_CHANCE)) | (both < _BOTH_CHANCES[kind] * square(vigour))
        if accent_at - last.max() < _RUN_GAP_SECONDS and same < _SAME_HANDS_CHANCE:
            chosen = last == last.max()
        chosen = chosen & is_idle if (chosen & is_idle).any() else is_idle
        if chosen.all() and not _BOTH_CHANCES[kind]:
            chosen = is_leading
        (hands,) = chosen.nonzero()
        sizes = np.clip(vigour * np.interp((strength + size) / 2, (0, 1), _SIZE_RANGE), *_SIZE_LIMITS) * np.where(
            is_leading[hands] | (len(hands) == 1), 1.0, _OTHER_HAND_SIZE_SHARE
        )
        ready, way = _READY[kind, hands], _APEX[kind, hands] - _READY[kind, hands]
        ready[:, _WRIST] += (2 * np.array(stray) - 1) * _MOST_STRAY
        lift = _LIFT_BY_SIZE(sizes)
        way[:, _WRIST] *= (sizes / np.sqrt(lift))[:, None]
        self._ready[row, hands], self._apex[row, hands], self._top_lift[row, hands] = ready, ready + way, lift
        self._apex_at[row, hands] = accent_at + _LATE_SECONDS
        return hands

    def _draws(self, row: int, stream: str, accent_at: float, count: int) -> Floats:
        return noise.uniform(self._mechanics.setup.keys[row, None], stream, round(1000 * accent_at), count)[0]

    def _prepared(self, row: Index, side: Index, now: float) -> float:
        """From 0 to 1, how far a hand has made ready."""
        began = float_at(self._began, row, side)
        phase = (now - began) / max(float_at(self._apex_at, row, side) - began, TINY)
        return _cruising(exp(_GATHERING * log(phase))) if phase > 0 else 0.0

    def _lift(self, row: Index, side: Index, now: float) -> float:
        """How far it has left its rest."""
        kept = 1 - _cruising((now - float_at(self._apex_at, row, side) - _HOLD_SECONDS) / _RETRACTION_SECONDS)
        coasted = 1 - exp((float_at(self._began, row, side) - now) / _COASTING_SECONDS)
        start = float_at(self._start_lift, row, side) + float_at(self._coasting, row, side) * coasted
        return max(lerp(start, float_at(self._top_lift, row, side), self._prepared(row, side, now)), 0.0) * kept

    def _find_shape(self, row: Index, side: Index, now: float, shapes: Floats) -> None:
        """For which it has left it. That goes into its row of `shapes`."""
        starts, readies, apexes, age = self._start, self._ready, self._apex, now - float_at(self._apex_at, row, side)
        prepared, struck = self._prepared(row, side, now), minimum_jerk(1 + age / _STROKE_SECONDS)
        thrust = struck * _RECOIL.at(age)
        for channel in range(len(_CONTROLS[side])):
            ready = float_at(readies, row, side, channel)
            way = float_at(apexes, row, side, channel) - ready
            put(lerp(float_at(starts, row, side, channel), ready, prepared) + way * thrust, shapes, side, channel)
        stroke = three_at(apexes[row], side, 0) - three_at(readies[row], side, 0)
        put(float_at(shapes, side, 2) + _ARC_SHARE * stroke.length() * 4 * struck * (1 - struck), shapes, side, 2)

    def _lay_over(self, controls: Floats, row: Index, side: Index, shapes: Floats, share: float) -> None:
        shape, placing = shapes, share
        if propped := limb_value(controls, row, PROPPED, side):
            shape, wrist, support = shapes.copy(), three_at(shapes, side, 0), self._support(controls, row, side)
            far = (_FAR_THRUST * (wrist.y - _USUAL_READY.y) + _FAR_READY) * _FAR_BY_SUPPORT.at(support.y)
            shift = (_ABOVE_SUPPORT - _USUAL_READY + far).times(Vec(side_sign(side), 1.0, 1.0))
            put_three(wrist + (support + shift) * propped, shape, side, 0)
            # The solver mixes HAND with the support, so HAND has only the rest to make up.
            placing /= max(1 - propped * (1 - share), 1e-6)
            put(propped * (1 - share), controls, row, int_at(PROPPED, side, 0))
        for channel in range(len(_CONTROLS[side])):
            column, goal = int_at(_CONTROLS, side, channel), float_at(shape, side, channel)
            put(
                lerp(float_at(controls, row, column), goal, placing if channel < _PLACING else share),
                controls,
                row,
                column,
            )

    def _support(self, controls: Floats, row: Index, side: Index) -> Vec:
        """Where the wrist would lie, as HAND has it."""
        pose, build, shoulder = self._mechanics.pose, self._mechanics.build, arm_joints(side)[0]
        scale = float_at(build.scale, row)
        place = to_world(self._mechanics.rig.root, row, limb_vector(controls, row, PROP, side)) * scale
        way = mat_at(pose.rotation, row, CHEST).unrotate(place - vec_at(pose.position, row, shoulder))
        return way / (float_at(build.arm, row) * scale)


@cython.cfunc
def _cruising(phase: float) -> float:
    """From 0 to 1 at a nearly even speed, with soft ends."""
    phase = clamp(phase, 0.0, 1.0)
    return smoothstep(phase) + _CRUISE_FLATTENING * sin(2 * pi * phase) * square(sin(pi * phase))
