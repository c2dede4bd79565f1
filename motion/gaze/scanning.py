"""Eyes that never freeze: they dart over a face, look away from it now and then, and search for what is lost."""

from dataclasses import replace

import numpy as np

from ...basics import noise
from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT, TICK
from ...basics.geometry import UP, clamp, frame_from, from_spherical, length, rotate
from .aim import DIRECTED, Aim, Direction
from .prompts import Prompts

# Right and up from the middle of a face, in its radii: each eye, and the mouth.
_FEATURES = np.array([[-0.27, 0.2], [0.27, 0.2], [0.0, -0.36]])
_FACE_DART_SECONDS_RANGE = (0.4, 1.2)
_THING_DART_SECONDS_RANGE = (0.7, 1.6)
_FACE_DART_RADIUS_RANGE = np.radians([1.4, 8.0])
_THING_DART_RADIUS_RANGE = np.radians([1.0, 1.4])

_LISTENING = 0
_SPEAKING = 1
_SILENT = 2
# For each of those roles, at the usual shyness.
_SECONDS_AWAY = np.array([1.1, 1.6, 1.0])
_SECONDS_BETWEEN_LOOKS_AWAY = np.array([4.3, 2.8, 5.0])
_USUAL_SHYNESS = 0.25
_SHYNESS_EFFECT = 2.0
_OPENING_LOOK_AWAY_CHANCE = 0.75
_CLOSING_SECONDS = 1.5  # The eyes are back for the end of a turn.
_CLOSING_SHARE = 0.4  # Of a short turn.
_GREETING_SECONDS = 1.0  # For which a listener gives a new speaker its eyes.
_ASIDE_DEGREES_RANGE = (10.0, 19.0)
_DOWN_DEGREES_RANGE = (13.0, 19.0)
_UP_DEGREES_RANGE = (11.0, 15.0)
_UP_CHANCE = 0.4  # While it thinks of what to say.
_EYES_SHARE = 0.55

_WAIT_SECONDS = 1.2  # For a lost thing, and after a fright.
_WAIT_AT_AN_EDGE_SECONDS = 2.5
_SEARCH_LOOK_SECONDS = 0.6
_SEARCH_STEP_DEGREES = 13.0
_WIDEST_SEARCH_DEGREES = 60.0


class Scanning:
    def __init__(self, keys: Ints, shyness: Floats, expressive: Bools, eyeless: Bools) -> None:
        agents = len(keys)
        self._keys, self._expressive, self._has_eyes = keys, expressive, ~eyeless
        self._shyness = np.exp(_SHYNESS_EFFECT * (shyness - _USUAL_SHYNESS))
        self._subject, self._feature = np.zeros((2, agents), int)
        self._next_dart, self._away_until, self._lost_for = np.zeros((3, agents))
        # The share of the wait for the next look away that is left.
        self._wait = 0.3 + 0.7 * noise.uniform(keys, "first look away", 0)[:, 0]
        self._spoke: Bools = np.zeros(agents, bool)
        # Radians to the left and up: of the dart, of the look away, and of the search.
        self._dart, self._away, self._search = np.zeros((3, agents, 2))

    def vary(self, tick: int, eye: Floats, aim: Aim, prompts: Prompts, directed: Direction) -> Aim:
        focus, alive = prompts.focus, self._expressive & (prompts.own.liveliness > 0)
        before = self._dart + self._away + self._search
        new, self._subject = aim.subject != self._subject, aim.subject
        attending, told = alive & (aim.subject >= 0), alive & (aim.subject == DIRECTED)
        on_face = attending & focus.is_character & ~focus.lost
        on_thing = attending & focus.identified & ~focus.moving & ~focus.lost
        distance = np.maximum(length(aim.point - eye), 1e-6)
        face = np.where(told, directed.face, focus.radius * on_face) / distance
        self._dart_about(tick, new, ((face > 0) | on_thing) & self._has_eyes, face)
        self._look_away(tick, on_face & (prompts.alarm.startled_at < tick * TICK - _WAIT_SECONDS), prompts)
        self._search_for(attending & focus.lost & ~new, prompts)
        turn = self._dart + self._away + self._search
        if not (turn.any() or before.any()):
            return aim
        of_eyes = self._dart + self._away * (_EYES_SHARE * self._has_eyes)[:, None]
        frame = frame_from(aim.point - eye, UP)
        point, of_head = (
            eye + rotate(frame, from_spherical(*angles.T)) * distance[:, None] for angles in (turn, turn - of_eyes)
        )
        varied = turn.any(axis=1, keepdims=True)
        return replace(
            aim,
            point=np.where(varied, point, aim.point),
            detail=aim.detail + (point - of_head) * varied,
            jumps=aim.jumps | (turn != before).any(axis=1),
        )

    def _dart_about(self, tick: int, new: Bools, darting: Bools, face: Floats) -> None:
        """`face` (A,) is the angular radius of the face that it is on, or 0."""
        now, resting = tick * TICK, new | ~darting
        self._dart[resting], self._next_dart[resting] = 0.0, now + _FACE_DART_SECONDS_RANGE[0]
        (rows,) = (now >= self._next_dart).nonzero()
        if len(rows):
            which, wait = noise.uniform(self._keys[rows], "dart", tick, 2).T
            face = face[rows]
            self._feature[rows] = (self._feature[rows] + np.where(which < 0.4, 2, 1)) % len(_FEATURES)
            span = np.where(
                face > 0, clamp(face, *_FACE_DART_RADIUS_RANGE), np.interp(wait, (0, 1), _THING_DART_RADIUS_RANGE)
            )
            self._dart[rows] = _FEATURES[self._feature[rows]] * span[:, None]
            on_face, on_thing = (
                np.interp(wait, (0, 1), times) for times in (_FACE_DART_SECONDS_RANGE, _THING_DART_SECONDS_RANGE)
            )
            self._next_dart[rows] = now + np.where(face > 0, on_face, on_thing)

    def _look_away(self, tick: int, on_face: Bools, prompts: Prompts) -> None:
        now, speech, speaking = tick * TICK, prompts.speech, prompts.own.speaking
        opening, self._spoke = speaking & ~self._spoke, speaking
        if not on_face.any():
            self._away[:], self._away_until[:] = 0.0, 0.0
            return
        role = np.where(speaking, _SPEAKING, np.where(prompts.listening, _LISTENING, _SILENT))
        if speech is not None:
            closing = speech.left < np.minimum(_CLOSING_SECONDS, _CLOSING_SHARE * (speech.since + speech.left))
            on_face = on_face & ~(speaking & closing)
        may_leave = on_face & ~(prompts.listening & (now < prompts.turn_at + _GREETING_SECONDS))
        self._away_until[~may_leave] = 0.0
        back = now >= self._away_until
        self._away[back] = 0.0
        self._wait -= (
            (on_face & back) * THOUGHT * self._shyness * prompts.own.liveliness / _SECONDS_BETWEEN_LOOKS_AWAY[role]
        )
        (rows,) = (may_leave & (opening | (self._wait <= 0))).nonzero()
        if not len(rows):
            return
        draw = noise.uniform(self._keys[rows], "look away", tick, 7)
        going = (self._wait[rows] <= 0) | (draw[:, 0] < _OPENING_LOOK_AWAY_CHANCE * self._shyness[rows])
        rows, (_, side, aside, rise, tilt, lasts, wait) = rows[going], draw[going].T
        up = speaking[rows] & (rise < _UP_CHANCE / self._shyness[rows] ** 2)
        elevation = np.where(
            up, np.interp(tilt, (0, 1), _UP_DEGREES_RANGE), -np.interp(tilt, (0, 1), _DOWN_DEGREES_RANGE)
        )
        self._away[rows] = np.radians(
            np.column_stack([np.sign(side - 0.5) * np.interp(aside, (0, 1), _ASIDE_DEGREES_RANGE), elevation])
        )
        self._away_until[rows] = now + _SECONDS_AWAY[role[rows]] * (0.7 + 0.6 * lasts) * np.sqrt(self._shyness[rows])
        self._wait[rows] = 0.65 + 0.7 * wait

    def _search_for(self, lost: Bools, prompts: Prompts) -> None:
        """To one side and the other, further each time."""
        self._lost_for = (self._lost_for + THOUGHT) * lost
        self._search[:] = 0.0
        if lost.any():
            waits = np.where(np.isnan(prompts.expected[:, 0]), _WAIT_SECONDS, _WAIT_AT_AN_EDGE_SECONDS)
            looks = np.maximum(np.ceil((self._lost_for - waits) / _SEARCH_LOOK_SECONDS), 0.0)
            side = np.where((looks + self._keys % np.uint64(2)) % 2, 1.0, -1.0)
            self._search[:, 0] = np.radians(side * np.minimum(looks * _SEARCH_STEP_DEGREES, _WIDEST_SEARCH_DEGREES))
