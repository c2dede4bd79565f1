"""Eyes that never freeze: they dart over a face, look away from it now and then, and search for what is lost."""

from math import ceil

import cython
import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.clock import THOUGHT, TICK
from ...basics.noise import name_key, uniform
from .aim import Aim
from .prompts import Prompts

if not cython.compiled:
    from math import isnan, sqrt

    from ...basics.noise import Key, address, uniform_at
    from ...basics.rotations import frame_from, from_spherical
    from ...basics.scalars import clamp, lerp, radians, sign, square
    from ...basics.vectors import UP, ZERO, Flag, Index, Vec, bool_at, float_at, int_at, put, put_vec, vec_at

_DART = name_key("dart")
# Right and up from the middle of a face, in its radii: each eye, and the mouth.
_FEATURES = np.array([[-0.27, 0.2], [0.27, 0.2], [0.0, -0.36]])
_SKIPPING_CHANCE = 0.4  # It goes round them the other way.
_FIRST_DART_SECONDS = 0.4
_FACE_DART_SECONDS_RANGE = (0.4, 1.2)
_THING_DART_SECONDS_RANGE = (0.7, 1.6)
_FACE_DART_RADIUS_RANGE = (radians(1.4), radians(8.0))
_THING_DART_RADIUS_RANGE = (radians(1.0), radians(1.4))

_LOOK_AWAY = name_key("look away")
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
        self._wait = 0.3 + 0.7 * uniform(keys, "first look away", 0)[:, 0]
        self._spoke = np.zeros(agents, bool)
        # Radians to the left and up: of the dart, of the look away, and of both with the search.
        self._dart, self._away, self._turn = np.zeros((3, agents, 2))

    def vary(self, tick: Index, eye: Floats, aim: Aim, prompts: Prompts) -> None:
        """Change `aim`, once a thought."""
        for row in range(len(eye)):
            if bool_at(self._expressive, row):
                self._vary(row, tick, vec_at(eye, row), aim, prompts)

    def _vary(self, row: Index, tick: Index, eye: Vec, aim: Aim, prompts: Prompts) -> None:
        focus, subject, way = prompts.focus, int_at(aim.subject, row), vec_at(aim.point, row) - eye
        distance, has_eyes, lost = max(way.length(), 1e-6), bool_at(self._has_eyes, row), bool_at(focus.lost, row)
        is_new: Flag = subject != int_at(self._subject, row)
        put(subject, self._subject, row)
        is_alive: Flag = float_at(prompts.own.liveliness, row) > 0
        attends: Flag = is_alive and subject >= 0
        on_face: Flag = attends and not lost and bool_at(focus.is_character, row)
        on_thing: Flag = attends and not lost and bool_at(focus.identified, row) and not bool_at(focus.moving, row)
        face = float_at(focus.radius, row) if on_face else float_at(aim.face, row) if is_alive else 0.0
        is_calm: Flag = float_at(prompts.alarm.startled_at, row) < tick * TICK - _WAIT_SECONDS

        dart = self._dart_about(row, tick, has_eyes and not is_new and (face > 0 or on_thing), face / distance)
        away = self._look_away(row, tick, on_face and is_calm, prompts)
        turn = dart + away + self._search(row, attends and lost and not is_new, prompts)
        before = vec_at(self._turn, row)
        if turn.x != before.x or turn.y != before.y:
            put(True, aim.jumps, row)
            put_vec(turn, self._turn, row)
        if turn.x or turn.y:
            frame, of_head = frame_from(way, UP), turn - (dart + away * (_EYES_SHARE if has_eyes else 0.0))
            way = frame * from_spherical(turn.x, turn.y) * distance
            detail = way - frame * from_spherical(of_head.x, of_head.y) * distance
            put_vec(eye + way, aim.point, row)
            put_vec(vec_at(aim.detail, row) + detail, aim.detail, row)

    def _dart_about(self, row: Index, tick: Index, darts: Flag, face: float) -> Vec:
        """`face` is the angular radius of the face that it is on, or 0."""
        now = tick * TICK
        if not darts:
            put_vec(ZERO, self._dart, row)
            put(now + _FIRST_DART_SECONDS, self._next_dart, row)
        elif now >= float_at(self._next_dart, row):
            draw = address(self._keys.item(row), _DART, tick)
            onward, wait = 2 if uniform_at(draw, 0) < _SKIPPING_CHANCE else 1, uniform_at(draw, 1)
            feature = (int_at(self._feature, row) + onward) % len(_FEATURES)
            if face > 0:
                span = clamp(face, _FACE_DART_RADIUS_RANGE[0], _FACE_DART_RADIUS_RANGE[1])
                seconds = _within(_FACE_DART_SECONDS_RANGE, wait)
            else:
                span, seconds = _within(_THING_DART_RADIUS_RANGE, wait), _within(_THING_DART_SECONDS_RANGE, wait)
            put(feature, self._feature, row)
            put_vec(vec_at(_FEATURES, feature) * span, self._dart, row)
            put(now + seconds, self._next_dart, row)
        return vec_at(self._dart, row)

    def _look_away(self, row: Index, tick: Index, on_face: Flag, prompts: Prompts) -> Vec:
        now, speaking = tick * TICK, bool_at(prompts.own.speaking, row)
        opens: Flag = speaking and not bool_at(self._spoke, row)
        put(speaking, self._spoke, row)
        if not on_face or (speaking and _is_closing(row, prompts)):
            put(0.0, self._away_until, row)
            return ZERO
        listening, shyness = bool_at(prompts.listening, row), float_at(self._shyness, row)
        role = _SPEAKING if speaking else _LISTENING if listening else _SILENT
        greets: Flag = listening and now < float_at(prompts.turn_at, row) + _GREETING_SECONDS
        if greets:
            put(0.0, self._away_until, row)
        wait = float_at(self._wait, row)
        if now >= float_at(self._away_until, row):
            liveliness = float_at(prompts.own.liveliness, row)
            wait -= THOUGHT * shyness * liveliness / float_at(_SECONDS_BETWEEN_LOOKS_AWAY, role)
            put(wait, self._wait, row)
            put_vec(ZERO, self._away, row)
        if not greets and (opens or wait <= 0):
            draw = address(self._keys.item(row), _LOOK_AWAY, tick)
            if wait <= 0 or uniform_at(draw, 0) < _OPENING_LOOK_AWAY_CHANCE * shyness:
                self._leave(row, now, role, shyness, draw)
        return vec_at(self._away, row)

    def _leave(self, row: Index, now: float, role: Index, shyness: float, draw: Key) -> None:
        aside = sign(uniform_at(draw, 1) - 0.5) * _within(_ASIDE_DEGREES_RANGE, uniform_at(draw, 2))
        if role == _SPEAKING and uniform_at(draw, 3) < _UP_CHANCE / square(shyness):
            elevation = _within(_UP_DEGREES_RANGE, uniform_at(draw, 4))
        else:
            elevation = -_within(_DOWN_DEGREES_RANGE, uniform_at(draw, 4))
        seconds = float_at(_SECONDS_AWAY, role) * (0.7 + 0.6 * uniform_at(draw, 5)) * sqrt(shyness)
        put_vec(Vec(radians(aside), radians(elevation), 0.0), self._away, row)
        put(now + seconds, self._away_until, row)
        put(0.65 + 0.7 * uniform_at(draw, 6), self._wait, row)

    def _search(self, row: Index, lost: Flag, prompts: Prompts) -> Vec:
        """To one side and the other, further each time."""
        lost_for = float_at(self._lost_for, row) + THOUGHT if lost else 0.0
        put(lost_for, self._lost_for, row)
        if not lost:
            return ZERO
        wait = _WAIT_SECONDS if isnan(float_at(prompts.expected, row, 0)) else _WAIT_AT_AN_EDGE_SECONDS
        looks: Index = max(ceil((lost_for - wait) / _SEARCH_LOOK_SECONDS), 0)
        side = 1.0 if (looks + self._keys.item(row)) % 2 else -1.0
        return Vec(radians(side * min(looks * _SEARCH_STEP_DEGREES, _WIDEST_SEARCH_DEGREES)), 0.0, 0.0)


@cython.cfunc
def _is_closing(row: Index, prompts: Prompts) -> Flag:
    speech = prompts.speech
    if speech is None:
        return False
    left = float_at(speech.left, row)
    return left < min(_CLOSING_SECONDS, _CLOSING_SHARE * (float_at(speech.since, row) + left))


@cython.cfunc
def _within(bounds: tuple[float, float], share: float) -> float:
    return lerp(bounds[0], bounds[1], share)
