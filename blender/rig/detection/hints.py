"""What a bone's name suggests. Names may be missing or wrong, so these only ever tip a balance."""

import re
from dataclasses import dataclass
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\x00-\x7f]+")
_SIDES = {"l": -1, "left": -1, "r": 1, "right": 1}
_NOISE = {"def", "org", "bip", "b", "j", "c", "cc", "base", "bone", "joint", "jnt", "mixamorig", "adj", "x"}
_AUXILIARY = {
    *("ik", "fk", "mch", "ctrl", "control", "pole", "target", "aim", "look", "twist", "roll", "tweak", "share"),
    *("end", "leaf", "nub", "tip", "site", "socket", "slot", "prop", "weapon", "attach"),
}
_JAW = re.compile(r"jaw|mandib|kiefer|m[aâ]choire|顎|あご")
_MOUTH = re.compile(r"mouth|^mth$|(^|upper|lower|bottom|top)lip|^chin$|tongue|viseme|phoneme|smile|oris|口")
# The first that matches wins.
_PARTS = {
    "lower_lid": r"(lid|blink).*(bottom|low|down|under)|(bottom|low).*lid",
    "lid": r"lid|blink",
    "ornament": r"brow|lash|hair|cape|cloak|skirt|wing|tail|^ears?$|breast|headtop|forehead|hat$|helmet|glass",
    "eye": r"eye(ball)?$|目$",
    "thumb": r"thumb",
    "finger": r"finger|index|middle|ring$|pinky|little",
    "head": r"head$|skull|^頭$|kopf|cabeza",
    "face": r"^face$|^facial",
    "neck": r"neck|^首$",
    "forearm": r"forearm|lo(w|wer)?arm|armlower|elbow",
    "upper_arm": r"up(per)?arm|armupper|^arm$|humerus|shldr",
    "hand": r"hand$|wrist",
    "thigh": r"thigh|up(per)?leg|legupper|femur",
    "shin": r"shin|calf|lo(w|wer)?leg|leglower|knee|tibia|^leg$",
    "foot": r"foot$|ankle",
    "hips": r"hips?$|pelvis",
    "spine": r"spine|chest|torso|abdomen",
}


@dataclass(frozen=True)
class Hint:
    part: str  # A key of _PARTS, "auxiliary" for controls and end markers, or empty.
    side: int  # -1 left, 1 right, 0 unknown.


@lru_cache(maxsize=4096)
def hint_of(name: str) -> Hint:
    words = words_of(name)
    side = next(reversed(side_words(words)), 0)
    if _AUXILIARY.intersection(words):
        return Hint("auxiliary", side)
    # MakeHuman names its lids after the muscle, and tells them apart only by number.
    if name.startswith("orbicularis03"):
        return Hint("lid", side)
    text = "".join(word for word in words if word not in _SIDES and word not in _NOISE)
    return Hint(next((part for part, pattern in _PARTS.items() if re.search(pattern, text)), ""), side)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name.rpartition(":")[2])]


def side_words(words: list[str]) -> list[int]:
    """-1 for each that means left, and 1 for each that means right."""
    return [_SIDES[word] for word in words if word in _SIDES]


def is_skull(name: str) -> bool:
    return "skull" in name.lower()


def is_jaw(name: str) -> bool:
    """The lower one, and no side of it."""
    words = words_of(name)
    is_other = side_words(words) or not {"upper", "up", "top", "end", "leaf", "nub", "tip", "site"}.isdisjoint(words)
    return bool(_JAW.search("".join(words))) and not is_other


def is_of_mouth(name: str) -> bool:
    return bool(_JAW.search(name.lower())) or any(map(_MOUTH.search, words_of(name)))


def is_brow(name: str) -> bool:
    """MakeHuman's are named after a muscle."""
    return ("brow" in name.lower() and hint_of(name).part != "auxiliary") or name.startswith("oculi01")
