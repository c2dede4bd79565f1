"""The one list of skills. Behaviours, beats, the interface and the sidebar all offer what is in it."""

from .attention import Attention
from .catch import Catching
from .dive import Dive
from .feelings import Cheer, Despair
from .giving import Give, Take
from .going import Face, GoTo, Stand
from .handling import PickUp, PutDown
from .jump import Jump
from .kick import Kick
from .play import Playing
from .run import RunTo
from .saving import Saving
from .signals import Point, Wave
from .sit import Sit
from .skill import Skill, TaskSkill
from .stepping import Posing, Stepping
from .throw import Throw

# Files store a beat's place in this list, so only ever append.
SKILLS: tuple[type[Skill], ...] = (
    Stepping,
    Posing,
    Saving,
    Catching,
    Attention,
    GoTo,
    PickUp,
    PutDown,
    Throw,
    Dive,
    Kick,
    Sit,
    Stand,
    Face,
    RunTo,
    Jump,
    Cheer,
    Despair,
    Playing,
    Give,
    Point,
    Wave,
    Take,
)
OFFERS = {
    skill.offer.name: skill.offer for skill in SKILLS if issubclass(skill, TaskSkill) and not skill.offer.is_an_answer
}
