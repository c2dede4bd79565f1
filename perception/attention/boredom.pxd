from ...basics.noise cimport Key, address, uniform_at
from ...basics.scalars cimport lerp, radians, square
from ...basics.vectors cimport *
from ..memory.beliefs cimport HEARING, TOUCH, Beliefs, is_in_sight
from ..senses.self_knowledge cimport SelfKnowledge
from .attention cimport Attention

cdef double _STILL_PATIENCE_SECONDS, _FACE_PATIENCE_SECONDS, _MOVING_PATIENCE_SECONDS, _UNSEEN_TIRING_SHARE
cdef double _SHORTEST_FIRST_REST_SECONDS, _LONGEST_FIRST_REST_SECONDS, _REST_GROWTH_SHARE, _LONGEST_REST_SECONDS
cdef double _TIREDNESS_AFTER_REST, _GLANCE_BACK_PRIORITY, _GLANCE_BACK_DELAY_SECONDS, _GLANCE_BACK_SECONDS
cdef double _UNDER_WAY_SPEED, _RECEDING_SPEED, _STARTS_MOVING_SPEED, _ABREAST_COSINE, _USUAL_PRIORITY, _LEAST_PRIORITY
cdef Key _REST

cdef class Boredom:
    cdef public object resting
    cdef object _keys, _pace, _patience, _tiredness, _rests_until, _rests, _moving, _passed, _alarmed

    cdef Flag _note_news(self, double now, double step, Beliefs beliefs, Index agent, Index stimulus)
    cdef void _tire(
        self, double now, double step, Index agent, Index stimulus, double rate, double priority, Flag matters
    )
    cdef Flag _has_passed(self, Beliefs beliefs, SelfKnowledge own, Index agent, Index stimulus, Flag is_under_way)
    cdef void _let_go(self, double now, double clock, Index agent, Index stimulus, Flag matters)
