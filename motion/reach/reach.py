"""The catcher's behaviour: choose a meeting point and hands, move there, close on the object, and let go."""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import TICK
from ...basics.geometry import FORWARD, clamp, length, limit_length, rotate, smoothstep, unit
from ...perception.focus import Focus
from ..behaviour import Intent, Knowledge
from ..limbs import palm_centres
from ..skeleton import HANDS, JOINTS, SIDES, UPPER_ARMS, Body, Joint, Pose, blend
from .interception import SHORTEST_MOVE, Interception, Workspace, intercept
from .posture import Posture
from .settings import ReachSettings
from .submovements import Submovements

_PLAN_TICKS = 6
_AHEAD = np.linspace(0.0, 1.0, 26)
_LONGEST_MOVE = 0.6
_ENGAGE_TIME, _RELAX_TIME, _GRIP_TIME = 0.22, 0.7, 0.1
# How long the hands stay out after a touch, or after the meeting was due.
_HOLD_TIME = 0.3
# As shares of the arm: the largest object that it reaches for, and the smallest that takes two hands.
_LARGEST, _TWO_HANDED = 0.5, 0.11
# As shares of the arm: how far out of reach it still tries, and how far out before it gives up.
_TRIES, _GIVES_UP = 0.1, 0.5
_PALM_DEPTH = 0.025
_WATCHING, _REACHING, _HOLDING = range(3)


class Reach:
    activities: tuple[str, ...] = ("watching", "reaching", "holding")

    def __init__(self, body: Body, settings: ReachSettings) -> None:
        agents = len(body.stature)
        self._body, self._settings = body, settings
        self._posture = Posture(body, settings.torso_lean)
        self._allowed = np.stack([settings.hands != "right", settings.hands != "left"], axis=-1)
        # Each palm's place and the way that it faces, in the chest's frame.
        self._moves = Submovements(agents, 6, round(_LONGEST_MOVE / (_PLAN_TICKS * TICK)) + 1)
        self._used = np.zeros((agents, 2), bool)
        self._engagement, self._grip = np.zeros((2, agents, 2))
        self._planned = np.full((agents, 3), np.nan)
        self._due = np.full(agents, -np.inf)
        self.intent = Intent.idle(agents)

    def step(self, tick: int, base: Pose, knowledge: Knowledge) -> Pose:
        now = tick * TICK
        origin, chest = base.position[:, Joint.CHEST, None], base.rotation[:, Joint.CHEST]
        if tick % _PLAN_TICKS == 0:
            own = np.concatenate(
                [palm_centres(self._body, base) - origin, rotate(base.rotation[:, HANDS], self._body.palm)], -1
            )
            self._moves.restart(self._engagement == 0, (own.reshape(-1, 4, 3) @ chest).reshape(-1, 2, 6))
            self._plan(now, base, knowledge)
        self._engagement = clamp(
            self._engagement + np.where(self._used, TICK / _ENGAGE_TIME, -TICK / _RELAX_TIME), 0, 1
        )
        self._close_fingers(now, knowledge.focus)
        if not self._engagement.any():
            return base.copy()

        state, weight = self._moves.at(now), smoothstep(self._engagement)
        shoulders = (base.position[:, UPPER_ARMS] - origin) @ chest
        palms = origin + rotate(chest[:, None], self._clear_of_body(state[..., :3], shoulders))
        leaning = base.copy()
        self._posture.lean(leaning, palms, weight)
        reaching = leaning.copy()
        self._posture.place_hands(reaching, palms, rotate(chest[:, None], unit(state[..., 3:] + 1e-3 * FORWARD)))
        reaching.grip = self._grip
        weights = np.ones((len(weight), JOINTS))
        weights[:, Joint.CLAVICLE_L : Joint.THIGH_L] = weight.repeat(4, axis=1)
        return blend(leaning, reaching, weights)

    def _plan(self, now: float, base: Pose, knowledge: Knowledge) -> None:
        focus, arm = knowledge.focus, self._posture.arm
        origin, chest = base.position[:, Joint.CHEST], base.rotation[:, Joint.CHEST]
        space = Workspace(
            (base.position[:, UPPER_ARMS] - origin[:, None]) @ chest,
            arm,
            0.7 * self._posture.torso * np.sin(self._settings.torso_lean),
            self._settings.hand_speed * np.sqrt(self._body.size),
            self._allowed,
        )
        path = knowledge.forecast(np.tile(now + _AHEAD, (len(arm), 1)))
        # A belief at rest still drifts a little, and a second of that would lead the hand astray.
        position = np.where(focus.moving[:, None, None], path.position, focus.position[:, None])
        path = replace(path, position=(position - origin[:, None]) @ chest, velocity=path.velocity @ chest)
        palms = self._moves.at(now)[..., :3]
        meeting = intercept(now, path, space, palms, self._planned)

        busy = self._used.any(axis=1)
        holding = busy & (now - focus.felt_at < _HOLD_TIME)
        # In the last instant there is no time to correct, and just after it the hands wait to see what they caught.
        closing = busy & focus.moving & (self._due - now < TICK * _PLAN_TICKS) & (now - self._due < _HOLD_TIME)
        worthwhile = (focus.stimulus >= 0) & (focus.radius < _LARGEST * arm) & (focus.spread < arm)
        going = worthwhile & (meeting.excess < arm * np.where(busy, _GIVES_UP, _TRIES)) & ~holding & ~closing
        self._used = np.where(
            (holding | closing)[:, None], self._used, self._choose_hands(meeting, focus, now) & going[:, None]
        )

        goal = self._hand_goals(meeting, focus, space)
        least = SHORTEST_MOVE + length(goal[..., :3] - self._moves.goal[..., :3]) / space.speed[:, None]
        spare = np.where(focus.moving, 0.85 * (meeting.time - now), _LONGEST_MOVE)
        self._moves.plan(
            now, self._used & going[:, None], goal, np.minimum(np.maximum(spare[:, None], least), _LONGEST_MOVE)
        )
        self._due = np.where(going, meeting.time, self._due)
        self._planned[going] = meeting.point[going]
        self._declare(origin, chest, np.where(holding, _HOLDING, _REACHING))

    def _declare(self, origin: Floats, chest: Floats, activity: Ints) -> None:
        busy = self._used.any(axis=1)
        self._planned[~busy] = np.nan
        point, time = origin + rotate(chest, self._planned), np.where(busy, self._due, np.nan)
        self.intent = Intent(np.where(busy, activity, _WATCHING), busy, point, time, self._used)

    def _choose_hands(self, meeting: Interception, focus: Focus, now: float) -> Bools:
        arm = self._posture.arm[:, None]
        # Positive on each hand's own side. A hand already on its way keeps the job unless the object clearly crosses.
        loyalty = np.where(meeting.time - now < 0.3, 1.0, 0.35)[:, None] * self._used
        claim = meeting.point[:, :1] * SIDES / arm + loyalty + [0.0, 1e-3]
        nearer = claim == claim.max(axis=1, keepdims=True)
        large = (focus.radius[:, None] > _TWO_HANDED * arm) & (claim > -0.45)
        return np.where((self._settings.hands == "auto")[:, None], nearer | large, self._allowed)

    def _hand_goals(self, meeting: Interception, focus: Focus, space: Workspace) -> Floats:
        """(A, 2, 6) Each palm behind the object and facing it; two hands cup it from the sides."""
        point = meeting.point[:, None]
        speed = length(meeting.velocity)[:, None, None] * focus.moving[:, None, None]
        oncoming = -unit(meeting.velocity)[:, None] * np.minimum(speed, 3.0)
        inward = np.outer(-SIDES, [1.0, 0.0, 0.0]) * np.where(self._used.all(axis=1), 0.9, 0.3)[:, None, None]
        facing = unit(unit(oncoming + unit(point - space.shoulders)) + inward)
        palm = point - facing * (focus.radius + _PALM_DEPTH * self._body.size)[:, None, None]
        palm = space.shoulders + limit_length(palm - space.shoulders, (space.arm + space.lean)[:, None])
        return np.concatenate([palm, facing], axis=-1)

    def _clear_of_body(self, palms: Floats, shoulders: Floats) -> Floats:
        """Bow a straight path forward where it would pass through the trunk or fold the arm shut."""
        arm = self._posture.arm[:, None]
        folded = np.maximum(0.5 * arm - length(palms - shoulders), 0.0)
        across = smoothstep((0.45 * arm - np.abs(palms[..., 0])) / (0.2 * arm))
        inside = (
            across
            * np.maximum(shoulders[..., 1] + 0.33 * arm - palms[..., 1], 0.0)
            * (1 - smoothstep(2 * (palms[..., 2] - shoulders[..., 2]) / arm - 0.6))
        )
        return palms + FORWARD * np.maximum(folded, inside)[..., None]

    def _close_fingers(self, now: float, focus: Focus) -> None:
        closing = (now - focus.felt_at < _HOLD_TIME) | (focus.moving & (self._due - now < _GRIP_TIME / 2))
        wrap = clamp(0.8 - 3 * focus.radius / self._posture.arm, 0.25, 0.8)
        wanted = np.where(closing, wrap, 0.08)[:, None]
        self._grip = self._grip + (wanted - self._grip) * (3 * TICK / _GRIP_TIME)
