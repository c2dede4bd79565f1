"""Adding and removing beats, reactions and voices. Every check comes before the first change."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from bpy.types import Action, Object, Scene

from ..basics.errors import AvaError
from ..behaviours.responses import RESPONSES
from ..behaviours.traits import Traits
from ..files.formats import FORMATS
from ..simulation.direction.beats import BODY_KINDS, KINDS
from ..simulation.direction.reactions import ABOUT_NOTHING, EVENTS, PLAY
from . import agents, rig
from .capture.clips import moves_bones
from .capture.voice_strips import VOICE_OF
from .data import edits, keys
from .data.members import is_agent, is_stimulus, objects_shown, traits_of_agent
from .data.numbers import are_numbers
from .direction.markers import add_marker, match_markers_of
from .direction.properties import prepare_target
from .direction.routes import KEEPS_GOAL
from .session.validate import check_able

# Blender's own limit.
_LAST_FRAME = 1_048_574


def add_beat(
    scene: Scene,
    agent: Any,
    kind: str,
    frame: float,
    target: Object | Sequence[float] | None,
    until: float | None,
    facing: Object | Sequence[float] | None = None,
    aimed: bool = True,
    action: Action | None = None,
) -> Any:
    """Unless it must be `aimed`, the target and the action may be left for later."""
    check_agent(scene, agent)
    if not isinstance(kind, str) or kind not in KINDS:
        raise AvaError(f"There is no beat {kind!r}. Use one of: {', '.join(KINDS)}.")
    first, last = whole_frame(frame), None if until is None else whole_frame(until)
    if last is not None and kind in BODY_KINDS:
        raise AvaError(f"A {kind} beat has no end. Leave out 'until'.")
    if last is not None and last < first:
        raise AvaError(f"The beat would end on frame {last}, before it lands on {first}. Give a later 'until'.")
    offer = KINDS[kind]
    if offer.target == "agent" and not isinstance(target, Object):
        raise AvaError(
            f"A {kind} beat needs another agent as its target, to take the prop. Select that one too, or pass it."
        )
    if target is None and aimed and offer.target in ("any", "object"):
        raise AvaError(f"A {kind} beat needs a target. Give it an object.")
    if target is not None and offer.target == "none":
        raise AvaError(f"A {kind} beat has no target. Leave it out, or give it as 'facing'.")
    if facing is not None and not offer.takes_facing:
        turning = ", ".join(name for name, one in KINDS.items() if one.takes_facing)
        raise AvaError(f"A {kind} beat chooses its own way to face. Leave out 'facing', which is for {turning}.")
    if action is not None and not offer.needs_action:
        raise AvaError(f"A {kind} beat plays no action. Leave out 'action', or add a play beat.")
    if action is None and aimed and offer.needs_action:
        raise AvaError(f"A {kind} beat needs an action. Pass one of bpy.data.actions as 'action'.")
    if action is not None:
        _check_action(agent, action)
    if isinstance(facing, Object):
        _check_target(scene, agent, "face", facing)
    elif facing is not None and not are_numbers(facing, 3):
        raise AvaError(f"{facing!r} is nothing to face. Give an object, or x, y and z.")
    place = None if target is None or isinstance(target, Object) else _place_of(target, kind)
    if isinstance(target, Object):
        _check_target(scene, agent, kind, target)
    if offer.target == "agent" or offer.is_an_aside:
        _check_arms(agent, kind)
    with edits.ignored():
        direction = direction_of(agent)
        beat = direction.beats.add()
        beat.kind, beat.frame, beat.target = kind, first, target if isinstance(target, Object) else None
        beat.action = action
        beat.has_end, beat.until = last is not None, first + 2 * scene.render.fps if last is None else last
        if place is not None:
            beat.place = place
        if facing is not None:
            setattr(beat, "facing" if isinstance(facing, Object) else "facing_place", facing)
        direction.active_beat = len(direction.beats) - 1
        prepare_target(beat)
    add_marker(beat)
    edits.outdate()
    return beat


def add_reaction(
    scene: Scene, agent: Any, event: str, action: Action | str | None, stimulus: Object | None, filled: bool = True
) -> Any:
    """`action` may be one of `RESPONSES`. Unless it must be `filled`, it may be left for later."""
    check_agent(scene, agent)
    if not isinstance(event, str) or event not in EVENTS:
        raise AvaError(f"There is no event {event!r}. Use one of: {', '.join(EVENTS)}.")
    response = action if isinstance(action, str) and action in RESPONSES else PLAY
    if response != PLAY:
        if event == ABOUT_NOTHING:
            raise AvaError(f"'{event}' is about no stimulus, so there is nothing to {response}. Choose another event.")
        check_walkers([agent], f"{response} anything")
    elif filled and not isinstance(action, Action):
        raise AvaError(f"{action!r} is not an action. Pass one of bpy.data.actions, or one of: {', '.join(RESPONSES)}.")
    elif isinstance(action, Action):
        _check_action(agent, action)
    if stimulus is not None and not (isinstance(stimulus, Object) and is_stimulus(stimulus)):
        raise AvaError(f"{getattr(stimulus, 'name', stimulus)!r} is not a stimulus. Use Add Stimulus on it first.")
    with edits.ignored():
        reaction = direction_of(agent).reactions.add()
        reaction.event, reaction.response, reaction.stimulus = event, response, stimulus
        reaction.action = action if response == PLAY else None
        reaction.is_aimed = stimulus is not None
    edits.outdate()
    return reaction


def remove(scene: Scene, agent: Any, items: str, index: int) -> None:
    """`items` is "beats", "reactions", "stops" or "clips"."""
    check_agent(scene, agent)
    direction = direction_of(agent)
    entries = getattr(direction, items)
    if isinstance(index, bool) or not isinstance(index, Integral) or not 0 <= int(index) < len(entries):
        raise AvaError(
            f"'{agent.name}' has {len(entries)} {items}, and none is number {index!r}. Choose one from its list."
        )
    action = getattr(entries[int(index)], "action", None)
    try:
        entries.remove(int(index))
    except TypeError as error:
        # Blender's way of refusing to remove what an override inherits.
        raise AvaError(f"This entry comes from a linked file ({error}). Change it there.") from error
    keys.keep_in_file([action])
    direction.active_beat = max(min(direction.active_beat, len(direction.beats) - 1), 0)
    direction.active_stop = max(min(direction.active_stop, len(direction.stops) - 1), 0)
    match_markers_of(agent)
    edits.outdate()


def assign_strips(scene: Scene, obj: Object, strips: Sequence[Any]) -> None:
    """Make sound strips of the sequencer the voice of `obj`, which becomes a stimulus."""
    agents.add_stimuli(scene, [obj])
    for strip in strips:
        strip[VOICE_OF] = obj


def check_agent(scene: Scene, agent: Object) -> None:
    agents.check_editable(scene, [agent], "an agent")
    if not is_agent(agent):
        raise AvaError(f"'{agent.name}' is not an agent, so it cannot be directed. Use Make Agent on it first.")


def check_walkers(walkers: Sequence[Object], task: str) -> None:
    """`task` is for the message: it cannot ..."""
    with rig.tried(walkers):
        for agent in walkers:
            if traits_of_agent(agent).keeps_goal:
                raise AvaError(f"'{agent.name}' cannot {task}. {KEEPS_GOAL}.")
            check_able(agent, Traits("", task, needs_legs=True))


def _check_action(agent: Object, action: object) -> None:
    if not isinstance(action, Action):
        raise AvaError(f"{action!r} is not an action. Pass one of bpy.data.actions.")
    if not moves_bones(action, agent):
        raise AvaError(f"'{action.name}' moves no bone of '{agent.name}'. Choose an action that was made for this rig.")


def _check_target(scene: Scene, agent: Object, kind: str, target: Object) -> None:
    if target == agent:
        raise AvaError(f"'{agent.name}' cannot be its own target. Choose another object.")
    if target not in objects_shown(scene):
        raise AvaError(f"'{target.name}' is not in the scene '{scene.name}'. Link it to the scene first.")
    if kind == "pick_up":
        if is_agent(target):
            raise AvaError(f"'{target.name}' is an agent, and cannot be picked up. Choose a prop.")
        agents.check_editable(scene, [target], "a prop to pick up")
    if KINDS[kind].target == "agent":
        if not is_agent(target):
            raise AvaError(f"'{target.name}' is not an agent, so it cannot take anything. Use Make Agent on it first.")
        agents.check_editable(scene, [target], "an agent")
        _check_arms(target, "take anything")


def _check_arms(agent: Object, task: str) -> None:
    with rig.tried([agent]):
        check_able(agent, Traits("", task, needs_arms=True))


def _place_of(target: Any, kind: str) -> list[float]:
    if KINDS[kind].target == "object":
        raise AvaError(f"{target!r} is no target for a {kind} beat. Give an object.")
    if not are_numbers(target, 3):
        raise AvaError(f"{target!r} is no target for a {kind} beat. Give an object, or x, y and z.")
    return list(target)


def whole_frame(frame: object) -> int:
    if isinstance(frame, bool) or not isinstance(frame, Real) or not abs(float(frame)) <= _LAST_FRAME:
        raise AvaError(f"{frame!r} is not a frame. Give a number, such as 48.")
    return round(float(frame))


def direction_of(agent: Any) -> Any:
    agent.ava_direction.format = FORMATS["blend"]
    return agent.ava_direction
