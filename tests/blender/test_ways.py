"""Characters find their way through sets as a user builds them. All is measured on evaluated bones."""

import numpy as np
from ava_perception import api
from ava_perception.blender.overlays import baking, holder, storage
from ava_perception.blender.overlays.artist import artist_of
from ava_perception.blender.overlays.properties import look_of
from ava_perception.blender.overlays.switches import Switches
from ava_perception.blender.session.states import session_of
from ava_perception.presentation.overlays.styles import Ink
from support.generated_rigs import humanoid
from support.overlay_scenes import only, reopened
from support.scenes import add_box


def walker(scene, frames, place, turn=0.0, name="Walker"):
    """It faces -Y, unless it is turned by so many degrees."""
    scene.frame_end = frames
    rig = humanoid(name=name).obj
    rig.location, rig.rotation_euler.z = place, np.radians(turn)
    api.make_agent(rig)
    return rig


def floor(scene, size=(14, 14)):
    return add_box(scene, (0, 0, -0.05), (*size, 0.1), "Floor")


def test_the_maps_overlay_fills_as_the_floor_is_seen_live_and_from_a_stored_take(scene, tmp_path):
    floor(scene, (8, 8))
    add_box(scene, (-2, 0, 1.25), (4, 0.2, 2.5))
    rig = walker(scene, 72, (-1, 1, 0))
    rig.ava.knows_place = False
    only(rig, "voxel_map")
    api.set_route([rig], [(-1, 1, 0), (-1, -2, 0)], start=1)

    def area_behind_the_wall(shapes):
        wash = shapes.ink == Ink.FAINT_MEMORY
        start, along, across = shapes.origin[wash], shapes.first_axis[wash], shapes.second_axis[wash]
        width = np.ptp(np.minimum([start[:, 0], (start + along)[:, 0]], -1.5), axis=0)
        return (width * np.abs(across[:, 1]) / 2)[(start + across / 2)[:, 1] < -0.8].sum()

    scene.frame_set(72)
    artist, switches = artist_of(session_of(scene)), Switches.of([rig])
    live = [area_behind_the_wall(artist.draw(frame, switches.at(frame), look_of(scene), None)) for frame in (1, 72)]
    assert live[0] == 0
    assert live[1] > 2
    assert np.isfinite(session_of(scene).take.record_at(1.0).way[0, 0]).all()
    api.bake()
    scene = reopened(tmp_path / "baked.blend")
    baking.redraw(scene)
    reel = storage.read(holder.find(scene).data)
    np.testing.assert_allclose([area_behind_the_wall(reel.at(frame)) for frame in (1, 72)], live, atol=1e-3)
