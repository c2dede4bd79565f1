"""Hands that talk: strokes on the accents of the speaker's own voice, laid over the arms that are free.

A stroke is prepared, made, held with a slight rebound, and retracted. Only the stroke itself is quick. Times are in
seconds, since the voice sets them.
"""

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import clamp, length, minimum_jerk, smoothstep
from ..body.controls import ELBOW_OUT, FLAT_HAND, HAND, LOOSE_HAND, POINTING, PROP, PROPPED
from ..body.parts import ARMS
from ..body.skeleton import UPPER_ARMS, Joint
from ..poses.key_pose import left
from ..poses.strokes import ABOVE_SUPPORT, STROKES, USUAL_READY_WRIST, USUAL_SHARES, Stroke
from ..poses.table import Table
from ..requests.kinds import Movement, Stance
from ..requests.speech import Delivery
from .mechanics import Mechanics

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
_PLACING = slice(0, HAND.shape[1])


def _shapes(stroke: Stroke, hand: Floats, flat: float) -> list[list[float]]:
    rest = flat, stroke.pointing, 1 - flat - stroke.pointing, stroke.elbow_out
    return [[*left(hand), *rest], [*hand, *rest]]


_READY = np.array([_shapes(one, one.ready, 0.0) for one in STROKES])
_APEX = np.array([_shapes(one, one.apex, one.flat) for one in STROKES])
_BOTH_CHANCES = np.array([one.both_chance for one in STROKES])
_MIRRORS = np.array([[-1, 1, 1], [1, 1, 1]])
_FROM_SUPPORT = np.subtract(ABOVE_SUPPORT, USUAL_READY_WRIST) * _MIRRORS
# A hand that lies far forward, as on a table, strikes up and outward instead, or its elbow would lock.
_FAR_BY_SUPPORT = Table({0.45: 0.0, 0.65: 1.0})
_FAR_READY = np.array([0.0, -0.1, -0.06])
_FAR_THRUST = np.array([0.45, -0.85, 0.5])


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

    def add_to(self, controls: Floats, now: float, delivery: Delivery, free: Floats) -> Floats | float:
        """`free` (A, 2) is how far each arm may move. Returns how far it has taken each."""
        speech, amount = delivery.speech, delivery.gestures
        is_due = (speech.accent_at <= now + _PREPARATION_SECONDS) & (speech.accent_at > self._weighed_at) & (amount > 0)
        is_moving = now < self._apex_at + _HOLD_SECONDS + _RETRACTION_SECONDS
        if not (np.count_nonzero(is_due) or np.count_nonzero(is_moving)):
            return 0.0
        is_idle, step = self._idle_hands() & (free > 0), self._mechanics.build.seconds[:, None]
        wanted = is_idle * amount[:, None]
        eased = clamp(wanted, self._allowed - step / _YIELDING_SECONDS, self._allowed + step / _RESUMING_SECONDS)
        self._allowed = np.where(is_moving, eased, wanted)
        lift, shape = self._at(now)
        # No hand leaves a stroke before it has rebounded.
        for row in np.flatnonzero(is_due & (now > self._apex_at.max(axis=1) + _REBOUND_SECONDS)).tolist():
            vigour = float(self._vigour[row] * _VIGOUR_BY_ALERTNESS(delivery.alertness[row]))
            accent_at, strength = float(speech.accent_at[row]), float(speech.accent[row])
            if self._takes(row, accent_at, strength, vigour, amount[row]) and is_idle[row].any():
                coasting = (self._at(now + TICK)[0] - lift)[row] * _COASTING_SECONDS / TICK
                hands = self._choose(row, accent_at, strength, vigour, is_idle[row])
                self._start[row, hands] = np.where(
                    lift[row, hands, None] > 0, shape[row, hands], self._ready[row, hands]
                )
                self._coasting[row, hands] = coasting[hands]
                self._start_lift[row, hands], self._began[row, hands] = lift[row, hands], now
        share = lift * self._allowed * free
        self._lay_over(controls, shape, share)
        return 1 - (1 - share) ** 2

    def _idle_hands(self) -> Bools:
        mechanics, rig = self._mechanics, self._mechanics.rig
        is_busy = rig.holding | mechanics.reach.hands | (rig.claims.owner[:, ARMS] != Movement.NONE)
        is_at_ease = (rig.stance == Stance.AT_EASE) & (
            length(mechanics.locomotion.trajectory.velocity) < _RUNNING_SPEED
        )
        return mechanics.free_parts[:, ARMS] & ~is_busy & is_at_ease[:, None]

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
        chosen = (is_leading != (other < _OTHER_HAND_CHANCE)) | (both < _BOTH_CHANCES[kind] * vigour**2)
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

    def _at(self, now: float) -> tuple[Floats, Floats]:
        """How far each hand has left its rest, (A, 2), and for what shape."""
        age = now - self._apex_at
        prepared = _cruising(((now - self._began) / (self._apex_at - self._began)) ** _GATHERING)
        kept = 1 - _cruising((age - _HOLD_SECONDS) / _RETRACTION_SECONDS)
        struck = minimum_jerk(clamp(1 + age / _STROKE_SECONDS, 0.0, 1.0))
        way = self._apex - self._ready
        shape = (
            self._start + (self._ready - self._start) * prepared[..., None] + way * (struck * _RECOIL(age))[..., None]
        )
        shape[..., 2] += _ARC_SHARE * length(way[..., _WRIST]) * 4 * struck * (1 - struck)
        start = self._start_lift + self._coasting * (1 - np.exp((self._began - now) / _COASTING_SECONDS))
        return np.maximum(start + (self._top_lift - start) * prepared, 0.0) * kept, shape

    def _lay_over(self, controls: Floats, shape: Floats, share: Floats) -> None:
        propped, shares = controls[:, PROPPED[:, 0]], np.repeat(share[..., None], shape.shape[-1], axis=-1)
        if np.count_nonzero(propped):
            supports, thrust = self._supports(controls), shape[..., 1:2] - USUAL_READY_WRIST[1]
            far = _FAR_BY_SUPPORT(supports[..., 1:2]) * (thrust * _FAR_THRUST + _FAR_READY) * _MIRRORS
            shape[..., _WRIST] += propped[..., None] * (supports + _FROM_SUPPORT + far)
            # The solver mixes HAND with the support, so HAND has only the rest to make up.
            shares[..., _PLACING] /= np.maximum(1 - propped * (1 - share), 1e-6)[..., None]
            controls[:, PROPPED[:, 0]] *= 1 - share
        controls[:, _CONTROLS] += (shape - controls[:, _CONTROLS]) * shares

    def _supports(self, controls: Floats) -> Floats:
        """(A, 2, 3) Where the wrists would lie, as HAND has it."""
        pose, build = self._mechanics.pose, self._mechanics.build
        way = (
            self._mechanics.rig.root.above_floor(controls[:, PROP], build.scale[:, None]) - pose.position[:, UPPER_ARMS]
        )
        return way @ pose.rotation[:, Joint.CHEST] / (build.arm * build.scale)[:, None, None]


def _cruising(phase: Floats) -> Floats:
    """From 0 to 1 at a nearly even speed, with soft ends."""
    phase = clamp(phase, 0.0, 1.0)
    return smoothstep(phase) + _CRUISE_FLATTENING * np.sin(2 * np.pi * phase) * np.sin(np.pi * phase) ** 2
