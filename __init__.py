"""AVA Perception: characters that see, hear, feel and predict.

Little is imported at module level, so that the core and `ava predict` work without Blender.
"""

from importlib import import_module
from typing import Any

# pytest also loads this file as a plain module.
if __package__:
    import_module(".basics.compiled", __name__).choose()


def register() -> None:
    """Enable the extension."""
    import_module(".registration", __name__).register()


def unregister() -> None:
    """Disable the extension."""
    import_module(".registration", __name__).unregister()


def __getattr__(name: str) -> Any:
    if name == "api":
        return import_module(".api", __name__)
    # Blender's glTF importer looks for this name in every add-on.
    if name == "glTF2ImportUserExtension":
        return import_module(".blender.rig.vrm", __name__).ImportHooks
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
