"""From a scene's units to metres and seconds."""

from bpy.types import Scene


def metres_per_unit(scene: Scene) -> float:
    units = scene.unit_settings
    # Blender keeps the scale in single precision, so 0.01 would come back as 0.00999999978.
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.6g}")


def frames_per_second(scene: Scene) -> float:
    return scene.render.fps / scene.render.fps_base
