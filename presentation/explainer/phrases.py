"""The sentences in which an attempt is told."""

from dataclasses import dataclass


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


@dataclass(frozen=True)
class Phrases:
    """The title has named the agent, so these need not. Any may have the blanks `who`, `Who` and `thing`."""

    sees: str = "Sees {thing} {how}, {when}"
    sees_chip: str = "Sees it"
    out_of_view: str = "Out of view for {lasting}"
    hidden: str = "Hidden{by} for {lasting}"
    guesses: str = "Guesses a side, {when}: the {which} one"
    unsighted: str = "before seeing it"
    judges: str = "Commits: judges it to within {gap}"
    expects: str = "Commits: expects it {gap} {way}"
    aside: str = "more to their own"
    touches: str = "Gets the {part} to it, {when}"
    blocks: str = "{other} gets there first, {when}"
    short: str = "Short by {gap}"
    beaten: str = "Beaten by {gap}"
    beaten_chip: str = "Beaten"
    guessed_right: str = "{left} from sight to touch was time enough"
    never_saw: str = "never saw it coming"
    lost_sight: str = "losing sight of it cost {lasting}, and the reach fell short"
