"""Rigging agents, mending what editing does to them, and taking it all back."""

from collections.abc import Sequence
from typing import Any

from bpy.types import ID, Object, Scene

from ...basics.errors import AvaError
from ...behaviours.traits import Traits
from ...motion.body.parts import Part
from ..data import nla, notices
from ..data.members import stored, traits_of_agent
from ..data.units import metres_per_unit
from . import helper_objects
from .armature import names
from .choosing import drive_for
from .controls.try_out import tried
from .copy_constraints import constraints_fit, put_on, take_off
from .fitting.drive import Drive
from .fitting.fit import fit_of
from .fitting.properties import remember
from .leftovers import clear_leftovers
from .lid_keys import give_back_sliders
from .ownership import owned_in
from .plan import Plan, plan_of
from .set_aside import bring_back, set_aside
from .skin import eye_objects, skins_of
from .skinned import skinned_fits


def is_baked(obj: Object) -> bool:
    return nla.find_track(obj, names.BAKE_TRACK) is not None


def set_up(scene: Scene, objects: Sequence[Object], traits: Traits, liveliness: float = 0.0) -> None:
    """Rig the objects for live playback, in place of any earlier rigging or bake. If one is refused, none changes."""
    plans = _chosen_plans(scene, objects, [(traits, liveliness)] * len(objects))
    for obj, plan in zip(objects, plans, strict=True):
        remember(obj, plan.drive.to_text())
    _remove_bakes(scene, objects)
    unfolded = list(map(_unfold, objects, plans))
    if any(unfolded):
        set_up(scene, objects, traits, liveliness)
    else:
        rig_up(scene, objects, plans)


def _unfold(obj: Any, plan: Plan) -> bool:
    """Whether a still action that folds its skeleton up had to be set aside. No body can be posed over that."""
    if len(plan.drive.reasons) < len(Part) or not (owned := owned_in(obj, plan.fit)).held.is_folded:
        return False
    set_aside(obj, plan.fit, owned)
    notices.tell(f"The keys of '{obj.name}' fold its skeleton up, so they are set aside. Take Back restores them.")
    return True


def repair(scene: Scene, objects: Sequence[Any]) -> list[Object]:
    """Rebuild the live agents whose rigging is missing, outdated or another's. Returns those that had none."""
    helper_objects.release_copies()
    owned = helper_objects.generated_objects()
    for obj in objects:
        if obj not in owned and not is_baked(obj):
            clear_leftovers(obj)
    plans = _chosen_plans(scene, objects, [(traits_of_agent(obj), obj.ava.liveliness) for obj in objects])
    # A deleted agent is in no collection, and lingers only because its helpers point at it.
    orphans = [one for owner, helpers in owned.items() if not _is_in_use(owner, objects) for one in helpers]
    if orphans:
        helper_objects.discard(orphans)
    broken = {}
    for obj, plan in zip(objects, plans, strict=True):
        remember(obj, plan.drive.to_text())
        if not is_baked(obj):
            helpers = helper_objects.as_helpers(owned.get(obj, []), plan)
            if not (helpers and constraints_fit(obj, plan, helpers[names.HELPER])):
                broken[obj] = plan
    if broken:
        _remove_bakes(scene, list(broken))
        rig_up(scene, list(broken), list(broken.values()))
    return [obj for obj in broken if obj not in owned]


def _chosen_plans(scene: Scene, objects: Sequence[Object], wants: Sequence[tuple[Traits, float]]) -> list[Plan]:
    """`wants` holds the traits and the liveliness of each."""
    with tried(objects):
        fits = skinned_fits(scene, objects)
    with nla.track_muted(objects, names.BAKE_TRACK):
        agents = zip(objects, fits, skins_of(objects, scene), wants, strict=True)
        return [plan_of(fit, drive_for(obj, fit, meshes, *want)) for obj, fit, meshes, want in agents]


def go_live(scene: Scene, objects: Sequence[Any]) -> None:
    """Remove their bakes, and rig them again."""
    baked = [obj for obj in objects if is_baked(obj)]
    plans = [current_plan(scene, obj) for obj in baked]
    _remove_bakes(scene, baked)
    rig_up(scene, baked, plans)


def tear_down(scene: Scene, objects: Sequence[Object]) -> None:
    unrig(scene, objects)
    _remove_bakes(scene, objects)
    for obj, meshes in zip(objects, skins_of(objects, scene), strict=True):
        for mesh in meshes:
            give_back_sliders(mesh)
        bring_back(obj)
        obj.property_unset("ava_rig")


def current_plan(scene: Scene, obj: Object) -> Plan:
    group = stored(obj, "ava_rig")
    if not group or not group.drive:
        raise AvaError(f"'{obj.name}' has not been rigged. Select it and click Make Agent.")
    drive = Drive.from_text(group.drive)
    return plan_of(fit_of(obj, metres_per_unit(scene), drive.skin), drive)


def rig_up(scene: Scene, objects: Sequence[Object], plans: Sequence[Plan]) -> None:
    """Give each a new set of helpers and constraints."""
    if not objects:
        return
    helper_objects.release_copies()
    owned = helper_objects.generated_objects()
    old = [one for obj in objects for one in owned.get(obj, [])]
    for obj, meshes in zip(objects, skins_of(objects, scene), strict=True):
        take_off(obj, meshes)
    # The old helpers go last, so that the data which they share need not be made again.
    for one in old:
        one.name = names.data_name("discarded")
    collection, unit = helper_objects.collection_in(scene), metres_per_unit(scene)
    for obj, plan in zip(objects, plans, strict=True):
        put_on(obj, plan, helper_objects.make_helpers(obj, plan, collection, unit))
    helper_objects.discard(old)


def unrig(scene: Scene, objects: Sequence[Object]) -> None:
    """Remove their helpers and constraints."""
    for obj, meshes in zip(objects, skins_of(objects, scene), strict=True):
        take_off(obj, meshes)
    helper_objects.release_copies()
    owned, wanted = helper_objects.generated_objects(), set(objects)
    helper_objects.discard(
        one for owner, helpers in owned.items() if owner in wanted or not _is_in_use(owner, ()) for one in helpers
    )


def baked_groups(scene: Scene, objects: Sequence[Object]) -> list[list[Any]]:
    """For each, all that can hold its bake: itself, its skins' shape keys, and its eyes if those are objects."""
    skins = skins_of(objects, scene)
    meshes: list[list[Any]] = [[skin.data for skin in own] for own in skins]
    shapes = [dict.fromkeys(one.shape_keys for one in own if one.shape_keys and not one.library) for own in meshes]
    eyes = (eye_objects(obj, own) for obj, own in zip(objects, skins, strict=True))
    return [[obj, *own, *turned] for obj, own, turned in zip(objects, shapes, eyes, strict=True)]


def baked_data(scene: Scene, objects: Sequence[Object]) -> list[ID]:
    return [data for group in baked_groups(scene, objects) for data in group]


def _remove_bakes(scene: Scene, objects: Sequence[Object]) -> None:
    nla.remove_tracks(baked_groups(scene, objects), names.BAKE_TRACK)


def _is_in_use(owner: Object | None, known: Sequence[Object]) -> bool:
    return owner is not None and (owner in known or bool(owner.users_collection))
