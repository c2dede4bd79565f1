"""What teams wear. Match data has no colours, so they go by the team's name."""

from dataclasses import dataclass

from ....basics.noise import name_key
from ...data.creation import Colour
from ...stock.mannequin import Colours

WHITE: Colour = (0.85, 0.85, 0.85)
_DARK: Colour = (0.025, 0.035, 0.07)
_RED: Colour = (0.7, 0.04, 0.04)
_BLUE: Colour = (0.04, 0.16, 0.62)
# Each is the shirt, the shorts, and teams that are known for such a shirt.
_STRIPS: dict[str, tuple[Colour, Colour, str]] = {
    "red": (
        _RED,
        WHITE,
        "Arsenal, Austria, Bayer Leverkusen, Bayern Munich, Belgium, Benfica, Canada, Chile, Czech Republic, Denmark, "
        "Egypt, Liverpool, Manchester United, Morocco, Norway, Portugal, Serbia, South Korea, Spain, "
        "Switzerland, Wales, AC Milan, Albania, Atlético Madrid, Costa Rica, Croatia, Hungary, Tunisia, Turkey",
    ),
    "blue": (_BLUE, _DARK, "Chelsea, Everton, France, Iceland, Inter Milan, Italy, Japan, Leicester City"),
    "white": (
        WHITE,
        _DARK,
        "England, Finland, Germany, Ghana, Iran, Juventus, Peru, Poland, Real Madrid, Senegal, Sevilla, "
        "Tottenham Hotspur, United States, Valencia",
    ),
    "yellow": (
        (0.9, 0.68, 0.02),
        _BLUE,
        "Australia, Borussia Dortmund, Brazil, Colombia, Ecuador, Romania, Sweden, Ukraine, Villarreal",
    ),
    "sky": ((0.25, 0.55, 0.88), _DARK, "Argentina, Lazio, Manchester City, Napoli, Uruguay"),
    "claret": ((0.25, 0.015, 0.07), (0.02, 0.05, 0.25), "Aston Villa, Barcelona, Qatar, West Ham United"),
    "navy": ((0.015, 0.03, 0.14), WHITE, "Paris Saint-Germain, Scotland"),
    "orange": ((0.9, 0.24, 0.03), _DARK, "Côte d'Ivoire, Netherlands"),
    "green": ((0.01, 0.2, 0.08), WHITE, "Cameroon, Mexico, Nigeria, Saudi Arabia"),
}
# Those that stand out on grass.
_OF_UNKNOWN_TEAMS = ("red", "blue", "yellow", "sky", "claret", "white")
_CHANGE_STRIPS = ("white", "blue", "red")
_KEEPERS_SHIRTS: tuple[Colour, ...] = (Colours.jersey, (0.55, 0.85, 0.03), (0.8, 0.08, 0.5))
# The least distance between two shirts, in the square roots of their colours.
_DISTINCT = 0.6
_PALE_LUMINANCE = 0.4


@dataclass(frozen=True)
class Kits:
    attackers: Colours
    defenders: Colours
    keeper: Colours


def kits_for(attackers: str = "", defenders: str = "") -> Kits:
    """By the teams' names. Where two shirts would clash, the defenders change."""
    own = _strip_of(attackers, "red")
    other = next(one for one in (_strip_of(defenders, "blue"), *_CHANGE_STRIPS) if _differ(_shirt(one), _shirt(own)))
    shirts = _shirt(own), _shirt(other)
    gloved = max(_KEEPERS_SHIRTS, key=lambda one: min(_DISTINCT, *(_apart(one, shirt) for shirt in shirts)))
    return Kits(_outfield(own), _outfield(other), Colours(jersey=gloved, socks=gloved, trim=_trim_for(gloved)))


def _strip_of(team: str, unnamed: str) -> str:
    name = team.casefold().removesuffix(" women's").removesuffix(" wfc").removesuffix(" fcw")
    known = (strip for strip, (_, _, teams) in _STRIPS.items() if name in teams.casefold().split(", "))
    return next(known, _OF_UNKNOWN_TEAMS[name_key(name) % len(_OF_UNKNOWN_TEAMS)]) if name else unnamed


def _shirt(strip: str) -> Colour:
    return _STRIPS[strip][0]


def _outfield(strip: str) -> Colours:
    shirt, shorts, _ = _STRIPS[strip]
    return Colours(jersey=shirt, socks=shirt, shorts=shorts, gloves=Colours.skin, trim=_trim_for(shirt))


def _trim_for(shirt: Colour) -> Colour:
    """Numbers are in it too."""
    return _DARK if 0.21 * shirt[0] + 0.72 * shirt[1] + 0.07 * shirt[2] > _PALE_LUMINANCE else WHITE


def _apart(first: Colour, second: Colour) -> float:
    return float(sum((one**0.5 - other**0.5) ** 2 for one, other in zip(first, second, strict=True)) ** 0.5)


def _differ(first: Colour, second: Colour) -> bool:
    return _apart(first, second) >= _DISTINCT
