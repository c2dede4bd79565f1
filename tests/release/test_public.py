"""The public surface may grow, but nothing in public.txt may go or change. Add to that file with each release."""

import argparse
import inspect
from pathlib import Path

import bpy
from ava_perception import api
from ava_perception.cli.main import make_parser

PINNED = Path(__file__).with_name("public.txt")
PRIVATE_OPERATORS = {
    "list_add",
    "list_remove",
    "list_raise",
    "refresh",
    "detect_rig",
    "update_overlays",
    "clear_q_table",
}


def properties(prefix, struct, hidden=False):
    for one in struct.properties:
        if one.identifier in ("rna_type", "name", "filter_glob", "check_existing", "browsing") or (
            one.is_hidden and not hidden
        ):
            continue
        name = f"{prefix}.{one.identifier}"
        yield f"{name}: {one.type}"
        if one.type == "ENUM":
            # Files store the number.
            yield from (f"{name} = {item.identifier} ({item.value})" for item in one.enum_items)
        elif one.type == "COLLECTION":
            yield from properties(name, one.fixed_type)


def surface():
    for name in set(dir(bpy.ops.ava)) - PRIVATE_OPERATORS:
        yield f"ava.{name}"
        yield from properties(f"ava.{name}", getattr(bpy.ops.ava, name).get_rna_type(), hidden=True)
    for owner in (bpy.types.Object, bpy.types.Scene):
        for group in (one for one in owner.bl_rna.properties if one.identifier.startswith("ava")):
            yield from properties(f"{owner.__name__}.{group.identifier}", group.fixed_type)
    for name in api.__all__:
        yield f"api.{name}"
        if inspect.isfunction(function := getattr(api, name)):
            for place, one in enumerate(inspect.signature(function).parameters.values()):
                position = "keyword" if one.kind >= one.KEYWORD_ONLY else place
                yield f"api.{name}({position}: {one.name}{'' if one.default is one.empty else f'={one.default!r}'})"
    yield from (f"api.Belief.{name}" for name in api.Belief.__dataclass_fields__ if name[0] != "_")
    for name, method in inspect.getmembers(api.Agent):
        if name[0] != "_":
            parameters = inspect.signature(method).parameters.values() if inspect.isfunction(method) else ()
            yield f"api.Agent.{name}{[str(one.replace(annotation=one.empty)) for one in parameters] or ''}"
    commands = next(one for one in make_parser()._actions if isinstance(one, argparse._SubParsersAction))
    for name, command in commands.choices.items():
        for action in command._actions:
            for flag in action.option_strings or [action.dest]:
                yield from (f"ava {name} {flag} {choice}".strip() for choice in action.choices or [""])


def test_nothing_public_has_gone_and_all_of_it_is_pinned(scene):
    now, pinned = set(surface()), set(PINNED.read_text(encoding="utf-8").splitlines())
    assert sorted(pinned - now) == [], "these were released, and must keep working"
    assert sorted(now - pinned) == [], "add these to public.txt, or make them private"
