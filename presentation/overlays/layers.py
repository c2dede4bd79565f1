"""Every layer, declared once: the switches, the panel, the legend and the drawing all derive from this table."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Bools, Ints
from . import belief_layers as beliefs
from . import map_layers, readouts
from . import sense_layers as senses
from . import vision_layers as vision
from .legend import Key, draw_legend
from .library import Library
from .shapes import Shapes, Sketch
from .snapshot import Snapshot
from .styles import Ink, Style
from .templates import Form


@dataclass(frozen=True)
class Layer:
    description: str
    draw: Callable[[Sketch, Snapshot, Ints], None] | None  # For the given agents, of which there is at least one.
    keys: tuple[Key, ...] = ()
    default: bool = False


GROUPS: dict[str, dict[str, Layer]] = {
    "Vision Space": {
        "clear_zone": Layer(
            "The cone and circle within which it sees clearly. Attention narrows them",
            vision.draw_clear_zone,
            (Key("Clear vision", Ink.CLEAR_ZONE),),
            default=True,
        ),
        "gaze": Layer("An arrow along the line of sight", vision.draw_gaze, (Key("Gaze", Ink.GAZE),)),
        "rings": Layer(
            "About every eighth ring of the vision space, at the focal distance. Attention packs them closer",
            vision.draw_rings,
            (Key("Vision space", Ink.RINGS, Form.RING),),
        ),
        "sectors": Layer(
            "About every eighth sector of the vision space",
            vision.draw_sectors,
            (Key("Vision space", Ink.RINGS, Form.RING),),
        ),
        "cell": Layer(
            "The cell of the vision space that holds the attended object, at its true size",
            vision.draw_cell,
            (Key("Object's cell", Ink.CELL),),
        ),
        "object_circle": Layer(
            "The attended object's outline, facing the eye",
            vision.draw_object_circle,
            (Key("Object circle", Ink.OBJECT, Form.RING),),
        ),
        "focal_distance": Layer(
            "A semicircle at the distance on which the eyes are focused",
            vision.draw_focal_distance,
            (Key("Focal distance", Ink.FOCAL_DISTANCE),),
        ),
        "field_of_view": Layer(
            "A fan as wide as the field of view, and an arc as high",
            vision.draw_field_of_view,
            (Key("Field of view", Ink.FIELD),),
        ),
    },
    "Belief": {
        "belief": Layer(
            "A ring where it believes the attended object to be, with a line to where that truly is",
            beliefs.draw_belief,
            (Key("Believed position", Ink.BELIEF, Form.RING),),
            default=True,
        ),
        "path": Layer(
            "Where it expects the attended object to go, with a target at the end that shrinks as it grows sure",
            beliefs.draw_path,
            (Key("Predicted path", Ink.PATH), Key("Uncertainty", Ink.PATH, Form.RING)),
            default=True,
        ),
        "interception": Layer(
            "A diamond where it means to meet the object",
            beliefs.draw_interception,
            (Key("Interception", Ink.INTERCEPTION, Form.DIAMOND),),
            default=True,
        ),
        "object_motion": Layer(
            "A dashed arrow along the attended object's believed velocity",
            vision.draw_object_motion,
            (Key("Object's motion", Ink.OBJECT_MOTION, Form.DASHED_BAR),),
        ),
        "agent_motion": Layer(
            "A dashed arrow along the agent's own velocity",
            vision.draw_agent_motion,
            (Key("Agent's motion", Ink.AGENT_MOTION, Form.DASHED_BAR),),
        ),
        "memories": Layer(
            "A dashed ring for every other object that it knows of, fading until it is forgotten",
            beliefs.draw_memories,
            (Key("Memory", Ink.MEMORY, Form.DASHED_RING),),
        ),
        "voxel_map": Layer(
            "The filled voxels of its cognitive map, and with Knows Place off, the floor that it has seen",
            map_layers.draw_map,
            (Key("Voxel map", Ink.MAP, weight=0.6), Key("Floor seen", Ink.FADING_MEMORY, weight=3.5)),
        ),
    },
    "Senses": {
        "sight_lines": Layer(
            "A line to each object in the field of view: solid if clear, dashed if blocked",
            senses.draw_sight_lines,
            (Key("Clear sight", Ink.CLEAR_SIGHT, weight=0.6), Key("Blocked sight", Ink.BLOCKED_SIGHT, Form.DASHED_BAR)),
        ),
        "sound": Layer(
            "Waves from each sound, and an arrow towards where the agent heard it",
            senses.draw_sound,
            (Key("Sound", Ink.SOUND, Form.RING),),
        ),
        "touches": Layer(
            "A burst where something touches it", senses.draw_touches, (Key("Touch", Ink.TOUCH, Form.BURST, 0.7),)
        ),
    },
    "Read-Outs": {
        "attention": Layer(
            "A bar above the head for the attention factor, from 1 to 10",
            readouts.draw_attention,
            (Key("Attention", Ink.ATTENTION, weight=2.2),),
            default=True,
        ),
        "object_attention": Layer(
            "An attention bar above each known object, which changes colour once that is identified",
            readouts.draw_object_attention,
            (Key("Not yet identified", Ink.RINGS, weight=1.6), Key("Identified", Ink.ATTENTION, weight=1.6)),
        ),
        "viability": Layer(
            "A chart of mean attention against the distance factor, with the zone that it tries to stay in",
            readouts.draw_viability,
            (Key("Viability zone", Ink.ZONE, weight=3.5),),
        ),
        "labels": Layer("The agent's name and activity, and the attended object's name", readouts.draw_labels),
        "legend": Layer("A key to this agent's layers, in the corner of the camera's picture", None),
    },
}
LAYERS = {name: layer for group in GROUPS.values() for name, layer in group.items()}
DEFAULTS = tuple(layer.default for layer in LAYERS.values())
_LEGEND = list(LAYERS).index("legend")


def sketch_layers(now: Snapshot, switches: Bools, style: Style, library: Library) -> Shapes:
    """The shapes, in metres, of the layers that are on in `switches` (A, layers)."""
    sketch, layers = Sketch(library, style.line), list(LAYERS.values())
    for index in np.flatnonzero(switches.any(axis=0)):
        if (draw := layers[index].draw) is not None:
            draw(sketch, now, np.flatnonzero(switches[:, index]))
    return sketch.shapes()


def sketch_legend(switches: Bools, style: Style, library: Library) -> Shapes:
    """The key to the layers of the agents whose legend is on."""
    sketch, layers = Sketch(library, style.line), list(LAYERS.values())
    listed = np.flatnonzero(switches[switches[:, _LEGEND]].any(axis=0))
    draw_legend(sketch, list(dict.fromkeys(key for index in listed for key in layers[index].keys)))
    return sketch.shapes()
