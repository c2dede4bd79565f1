"""Checks a scene's agents and stimuli before a take, and mends what ordinary editing does to them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from bpy.types import Object, Scene

from ...basics.errors import AvaError
from ...basics.noise import name_key
from ...behaviours.traits import Traits
from ...simulation import limits
from .. import rig
from ..capture.sizes import measure_sizes
from ..data.games import game
from ..data.members import agents_in, objects_shown, stimuli_in, traits_of_agent
from ..data.migration import upgrade
from ..data.other_add_ons import check_alive
from ..data.visibility import included_objects
from ..direction.markers import match_markers
from ..direction.reading import note_takers
from .interface_lock import lock_interface
from .renamed import hand_over_renamed


def validate_scene(scene: Scene) -> tuple[list[Object], list[Object]]:
    """The agents and the stimuli, ready for a take. The scene is left on the take's first frame."""
    agents: list[Any] = agents_in(scene)
    stimuli = stimuli_in(scene)
    if not agents:
        raise AvaError("The scene has no agent. Select an armature and click Make Agent.")
    limits.check_counts(len(agents), len(stimuli))
    upgrade([scene, *objects_shown(scene)])
    check_present(scene, agents)
    match_markers(scene)
    note_takers(scene, agents)
    game().prepare(scene, agents)
    measure_sizes(scene, agents)
    check_alive([*agents, *stimuli])
    with rig.tried(agents):
        for agent in agents:
            check_able(agent, traits_of_agent(agent))
    lock_interface(scene)
    hand_over_renamed(scene)
    rebuilt = rig.repair(scene, agents)
    _give_own_noise(agents, "ava", rebuilt)
    _give_own_noise(stimuli, "ava_stimulus", ())
    return agents, stimuli


def check_present(scene: Scene, agents: Sequence[Object]) -> None:
    evaluated = {obj for layer in scene.view_layers for obj in included_objects(layer)}
    for agent in agents:
        if agent not in evaluated:
            raise AvaError(
                f"'{agent.name}' is in no view layer of '{scene.name}'. Tick its collection in the Outliner."
            )
        if agent.mode == "EDIT":
            raise AvaError(f"'{agent.name}' is in Edit Mode. Switch to Object or Pose Mode.")


def check_able(obj: Object, traits: Traits) -> None:
    if not (traits.needs_arms or traits.needs_legs):
        return
    found = rig.detect(obj)
    lacks_legs = traits.needs_legs and not found.has_legs
    lacks_arms = traits.needs_arms and not found.has_arms
    if (lacks_legs or lacks_arms) and (stuck := [one.text for one in found.doubts if one.role in found.wiring.stuck]):
        raise AvaError(f"'{obj.name}' cannot {traits.task}. {' '.join(stuck)} Mend its rig, or make it an observer.")
    if lacks_legs or lacks_arms:
        raise AvaError(
            f"'{obj.name}' cannot {traits.task}: no pair of human {'legs' if lacks_legs else 'arms'} was found. "
            "Make it an observer, then name those bones in the Rig panel."
        )


def _give_own_noise(objects: Sequence[Any], group: str, rebuilt: Iterable[Object]) -> None:
    """A duplicate carries its original's identity, and would make the same mistakes at the same moments."""
    renewed, sharing = set(rebuilt), defaultdict(list)
    for obj in sorted(objects, key=lambda one: one.session_uid):
        sharing[getattr(obj, group).identity].append(obj)
    for identity, owners in sharing.items():
        # The original keeps it, since other scenes and stored takes know it by that.
        original = next((obj for obj in owners if name_key(obj.name) == identity), owners[0])
        for obj in owners:
            if name_key(obj.name) != identity and (obj != original or obj in renewed):
                getattr(obj, group).identity = name_key(obj.name)
