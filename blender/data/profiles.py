"""An agent's settings, between its Blender properties and the core's `Profile`."""

from typing import Any

from bpy.types import Object

from ...files import q_tables
from ...perception.attention.priorities import PriorityRule
from ...perception.senses.percepts import Sense
from ...perception.senses.pipeline import FilterUse
from ...simulation.scene_setup import Profile
from ...simulation.settings import SETTINGS
from . import edits
from .migration import upgrade


def filters_of(agent: Any, sense: Sense) -> Any:
    return getattr(agent.ava, f"{sense.name.lower()}_filters")


def read_profile(agent: Any) -> Profile:
    upgrade([agent])
    settings = agent.ava
    return Profile(
        {name: setting.declared(getattr(settings, name)) for name, setting in SETTINGS.items()},
        {
            sense: tuple(FilterUse(use.kind, float(f"{use.value:.6g}"), use.text) for use in filters_of(agent, sense))
            for sense in Sense
        },
        tuple(PriorityRule(rule.group, rule.priority, rule.context) for rule in settings.priorities),
        q_tables.loads(settings.q_table, f"{agent.name}'s Q-table") if settings.q_table else None,
    )


def write_profile(agent: Object, profile: Profile) -> None:
    """Store every value, defaults too, so that the file means the same should a default ever change."""
    settings = agent.ava  # type: ignore[attr-defined]
    with edits.ignored():
        for name, setting in SETTINGS.items():
            setattr(settings, name, setting.internal(profile.values.get(name, setting.default)))
        for sense in Sense:
            _refill(filters_of(agent, sense), profile.pipelines[sense])
        _refill(settings.priorities, profile.priorities)
        settings.q_table = "" if profile.q_table is None else q_tables.dumps(profile.q_table)
    edits.outdate()


def _refill(collection: Any, entries: tuple[FilterUse, ...] | tuple[PriorityRule, ...]) -> None:
    collection.clear()
    for entry in entries:
        item = collection.add()
        for name, value in vars(entry).items():
            setattr(item, name, value)
