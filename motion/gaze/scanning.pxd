from ...basics.noise cimport Key, address, uniform_at
from ...basics.rotations cimport frame_from, from_spherical
from ...basics.scalars cimport clamp, lerp, radians, sign, square
from ...basics.vectors cimport *
from .aim cimport Aim

cdef double TICK, THOUGHT, _SKIPPING_CHANCE, _FIRST_DART_SECONDS, _USUAL_SHYNESS, _SHYNESS_EFFECT
cdef double _OPENING_LOOK_AWAY_CHANCE, _CLOSING_SECONDS, _CLOSING_SHARE, _GREETING_SECONDS, _UP_CHANCE, _EYES_SHARE
cdef double _WAIT_SECONDS, _WAIT_AT_AN_EDGE_SECONDS, _SEARCH_LOOK_SECONDS, _SEARCH_STEP_DEGREES
cdef double _WIDEST_SEARCH_DEGREES
cdef Index _LISTENING, _SPEAKING, _SILENT
cdef Key _DART, _LOOK_AWAY

cdef class Scanning:
    cdef object _keys, _expressive, _has_eyes, _shyness, _subject, _feature, _next_dart, _away_until, _lost_for, _wait
    cdef object _spoke, _dart, _away, _turn

    cdef void _vary(self, Index row, Index tick, Vec eye, Aim aim, object prompts)
    cdef Vec _dart_about(self, Index row, Index tick, Flag darts, double face)
    cdef Vec _look_away(self, Index row, Index tick, Flag on_face, object prompts)
    cdef void _leave(self, Index row, double now, Index role, double shyness, Key draw)
    cdef Vec _search(self, Index row, Flag lost, object prompts)
