"""A prop in a set that scenes share. Each scene bars the layers of the others, so that it shows only its own take.

A layer's drivers read that from the scene which is being evaluated, so it holds without the extension too.
"""

from typing import Any
from uuid import uuid4

import bpy
from bpy.types import Object, Scene

from ..data import nla, stamps
from ..data.games import game
from ..data.members import is_agent
from .carriers import layers_of
from .flights import flight_of

# On a scene: 1 by the mark of each layer that it bars.
_BARRED_LAYERS = "ava_barred_layers"
# On a carrier.
_LAYER_MARK = "ava_layer"
BARRED_VARIABLE = "barred"


def carrier_of(scene: Scene, ball: Any) -> Any:
    """That of the scene's own layer: it is in the scene, or else was laid for some of the same agents."""
    carriers = list(filter(None, layers_of(ball)))
    if present := [one for one in carriers if scene in one.users_scene]:
        return present[0]
    agents = _agents_shown(scene) if carriers else set()
    return next((one for one in carriers if _was_laid_for(one, ball, agents)), None)


def layered() -> list[Any]:
    """The props of all scenes that have a layer."""
    return [obj for obj in bpy.data.objects if obj.constraints and layers_of(obj) and obj.users_collection]


def keep_scenes_apart() -> None:
    """Bring every scene's bars up to date. A scene without agents shows a baked layer, as it would any keys."""
    if len(bpy.data.scenes) == 1 and bpy.data.scenes[0].get(_BARRED_LAYERS) is None:
        return
    balls = [ball for ball in layered() if not ball.library]
    for scene in (one for one in bpy.data.scenes if not one.library):
        barred = [(ball, carrier) for ball in balls if scene in ball.users_scene for carrier in _others(scene, ball)]
        for ball, carrier in barred:
            _heed_bars(ball, carrier)
        own = {carrier_of(scene, ball) for ball in balls if scene in ball.users_scene}
        followed = game().bar_carriers(scene, own)
        bars = {_mark_of(carrier): 1.0 for carrier in (*(carrier for _, carrier in barred), *followed)}
        if bars != dict(scene.get(_BARRED_LAYERS, {})):
            scene[_BARRED_LAYERS] = bars
            if not bars:
                del scene[_BARRED_LAYERS]
            scene.update_tag()
            # Only with new relations does a driver find a new property.
            for ball in balls:
                ball.hide_viewport = ball.hide_viewport


def _agents_shown(scene: Scene) -> set[Object]:
    return set(filter(is_agent, scene.objects))


def _was_laid_for(carrier: Any, ball: Any, agents: set[Object]) -> bool:
    if scenes := carrier.users_scene:
        return any(one in ball.users_scene and not agents.isdisjoint(one.objects) for one in scenes)
    # Its scene has been deleted, or the ball was appended without it.
    bakes = {nla.bake_of(track) for agent in agents for track in nla.baked_tracks(agent)}
    return bool((flight := flight_of(carrier)) and stamps.bake_of(flight) in bakes)


def _others(scene: Scene, ball: Any) -> list[Any]:
    own = carrier_of(scene, ball)
    others = [one for one in layers_of(ball) if one and one != own and not one.library]
    return others if others and _agents_shown(scene) else [one for one in others if not flight_of(one)]


def _mark_of(carrier: Any) -> str:
    if _LAYER_MARK not in carrier:
        carrier[_LAYER_MARK] = uuid4().hex
    return carrier[_LAYER_MARK]


def _heed_bars(ball: Any, carrier: Any) -> None:
    drivers = ball.animation_data_create().drivers
    for curve in filter(None, (drivers.find(one.path_from_id("influence")) for one in layers_of(ball)[carrier])):
        if BARRED_VARIABLE not in curve.driver.variables:
            read_bar(curve.driver, carrier)
            curve.driver.expression += f" * (1 - {BARRED_VARIABLE})"


def read_bar(driver: Any, carrier: Any) -> None:
    variable = driver.variables.new()
    variable.name, variable.type = BARRED_VARIABLE, "CONTEXT_PROP"
    target = variable.targets[0]
    target.data_path, target.use_fallback_value = f'["{_BARRED_LAYERS}"]["{_mark_of(carrier)}"]', True
