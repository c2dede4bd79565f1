"""Bakes a real rig as it stands, turns, walks and runs, and measures the bones that carry its skin.

Nothing here relies on what the product found: the bones are named, and the soles were measured on the skins.
"""

from dataclasses import dataclass
from functools import cached_property

import bpy
import numpy as np
from ava_perception import api
from ava_perception.basics.geometry import UP, angle_between, length, unit
from mathutils import Matrix

from .scenes import add_ball, bone_matrices, key, played
from .terrain import FLOOR, slope, stairs, terrain

FPS = 30
HUMAN_LEG = 0.86  # Metres from hip to ankle.
# A point of the sole this near the ground touches it, and one this slow, in metres a second, is at a stand.
TOUCHING, STANDING = 0.004, 0.1


@dataclass(frozen=True)
class Anatomy:
    head: str
    limbs: str  # Thigh, shin, foot, toe, upper arm, forearm and hand, with {} for the side.
    sides: str
    heel: float  # Metres from the ankle back to the end of the sole, and on to its tip.
    tip: float
    is_human: bool = True


ANATOMY = {
    "Quaternius": Anatomy(
        "head", "thigh_{},calf_{},foot_{},ball_{},upperarm_{},lowerarm_{},hand_{}", "lr", 0.047, 0.25
    ),
    "Rocketbox": Anatomy(
        "Bip01 Head",
        ",".join(f"Bip01 {{}} {part}" for part in ("Thigh", "Calf", "Foot", "Toe0", "UpperArm", "Forearm", "Hand")),
        "LR",
        0.08,
        0.2,
    ),
    "KayKit": Anatomy(
        "head", "upperleg.{},lowerleg.{},foot.{},toes.{},upperarm.{},lowerarm.{},wrist.{}", "lr", 0.1, 0.3, False
    ),
    "Rigify": Anatomy(
        "DEF-spine.006",
        ",".join(f"DEF-{part}.{{}}" for part in ("thigh", "shin", "foot", "toe", "upper_arm", "forearm", "hand")),
        "LR",
        0.03,
        0.177,
    ),
}
THIGH, SHIN, FOOT, TOE, UPPER_ARM, _, HAND = range(7)


class Stage:
    """A character at rest, which has come facing -Y with its soles at height 0, turned to face +Y on a floor."""

    def __init__(self, obj, name):
        self.obj, self.anatomy, self.scene = obj, ANATOMY[name], bpy.context.scene
        self.scene.render.fps, self.scene.frame_start = FPS, 1
        if obj.animation_data:
            obj.animation_data.action = None
        for bone in obj.pose.bones:
            bone.matrix_basis.identity()
        obj.matrix_basis = Matrix.Rotation(np.pi, 4, "Z") @ obj.matrix_basis
        self.start, self.rest = np.array(obj.location), bone_matrices(obj)
        find, parts = obj.pose.bones.find, self.anatomy.limbs.split(",")
        self.head = find(self.anatomy.head)
        self.limbs = np.array([[find(part.format(side)) for side in self.anatomy.sides] for part in parts])
        joints = self.rest[self.limbs][..., :3, 3]
        self.size = 1.0 if self.anatomy.is_human else length(joints[THIGH] - joints[FOOT]).mean() / HUMAN_LEG
        self.ground = terrain(planes=[FLOOR])

    def turn(self, seconds=4.0, liveliness=1.0):
        """To a bang behind it, half a second in."""
        door = add_ball(self.scene, (0.4, -4, 1.5), "Door")
        api.add_stimulus(door)
        sound = door.ava_stimulus.sounds.add()
        sound.frame, sound.loudness = FPS // 2, 100
        return self.bake(seconds, liveliness)

    def travel(self, speed, seconds, ground="level"):
        """Along keys on the object. For a cartoon, the speed and the rise of the stairs are scaled to its legs."""
        speed *= self.size**0.5
        distance, foot = speed * seconds, 1.0 * self.size
        rise, going = 0.17 * self.size, 0.29
        grade = {"level": 0.0, "slope": np.tan(np.radians(15)), "stairs": rise / going}[ground]
        if ground == "slope":
            self.ground = terrain(planes=[FLOOR, slope(15, foot)])
        elif ground == "stairs":
            self.ground = terrain(stairs(rise, going, int(distance / going) + 2, foot + going / 2), [FLOOR])
        ways = {1 + FPS * way / speed: (0, way, grade * max(way - foot, 0)) for way in (0, foot, distance)}
        key(self.obj, {frame: self.start + way for frame, way in ways.items()})
        return self.bake(seconds)

    def bake(self, seconds, liveliness=1.0):
        scene, triangles = self.scene, self.ground.triangles
        mesh = bpy.data.meshes.new("Ground")
        mesh.from_pydata(triangles.reshape(-1, 3).tolist(), [], np.arange(triangles.size // 3).reshape(-1, 3).tolist())
        scene.collection.objects.link(bpy.data.objects.new("Ground", mesh))
        if not any(obj.ava_stimulus.is_stimulus for obj in scene.objects):
            api.add_stimulus(add_ball(scene, (0, 25, 1.5), "Landmark", 0.5))
        scene.frame_end = 1 + round(seconds * FPS)
        api.make_agent(self.obj)
        self.obj.ava.liveliness = liveliness
        # Now and then a listener takes a sound behind for one in front, and then has no cause to turn.
        self.obj.ava.front_back_swaps = 0
        api.bake()
        skins = [obj for obj in self.obj.children if obj.type == "MESH"]
        for skin in skins:
            skin.hide_viewport = True
        film = Film(self, played(scene, self.obj))
        for skin in skins:
            skin.hide_viewport = False
        return film


class Film:
    """Lengths are metres, angles degrees and times seconds."""

    def __init__(self, stage, matrices):
        self.stage, self.matrices = stage, matrices
        self.joints = matrices[:, stage.limbs][..., :3, 3].swapaxes(0, 1)  # (joint, frames, side, 3)
        self.pelvis = self.joints[THIGH].mean(axis=1)

    @cached_property
    def soles(self):
        """(frames, side, point, 3) The heel, the ball and the tip."""
        stage = self.stage
        ankle, ball = stage.rest[stage.limbs[[FOOT, TOE]]][..., :3, 3] * (1, 1, 0)
        ahead = unit(ball - ankle)
        points = np.stack([ankle - ahead * stage.anatomy.heel, ball, ankle + ahead * stage.anatomy.tip], axis=1)
        carriers = stage.limbs[[FOOT, TOE, TOE]].T
        moves = self.matrices[:, carriers] @ np.linalg.inv(stage.rest[carriers])
        return (moves[..., :3, :3] @ points[..., None])[..., 0] + moves[..., :3, 3]

    @cached_property
    def gaps(self):
        """(frames, side, point) Over the ground; negative in it."""
        return self.soles[..., 2] - self.stage.ground.height(self.soles)

    def slide(self):
        """The furthest that a foot travels while it touches the ground. It may pivot on any point that touches."""
        steps, touching = np.diff(self.soles[..., :2], axis=0), self.gaps < TOUCHING
        sizes = np.where(touching[1:] & touching[:-1], length(steps), np.inf)
        furthest = 0.0
        for side in range(2):
            travelled = np.zeros(2)
            for step, size in zip(steps[:, side], sizes[:, side], strict=True):
                travelled = travelled + step[size.argmin()] if np.isfinite(size.min()) else np.zeros(2)
                furthest = max(furthest, np.linalg.norm(travelled))
        return furthest

    def depth(self):
        """The deepest that a sole enters the ground, by the shortest way out: up, or back out of a riser."""
        backs = np.arange(0, 0.1, 0.002)
        inside = self.soles[self.gaps < 0]
        heights = (
            self.stage.ground.height(inside[:, None] - backs[:, None] * (0, 1, 0)) if len(inside) else inside[:, :1]
        )
        return np.hypot(backs, np.maximum(heights - inside[:, 2:], 0)).min(axis=1).max(initial=0.0)

    def hover(self):
        """The highest that a foot is over the ground while it stands still."""
        still = length(np.diff(self.soles, axis=0)).min(axis=2) * FPS < STANDING
        return max(self.gaps.min(axis=2)[1:-1][still[1:] & still[:-1]].max(), 0.0)

    def arms_out(self):
        """How far from hanging the further arm is on the first frame."""
        return np.degrees(angle_between(self.joints[HAND, 0] - self.joints[UPPER_ARM, 0], -UP)).max()

    def drift(self):
        """The pelvis's standard deviation, sideways and fore and aft."""
        return self.pelvis[:, :2].std(axis=0)

    def hips_turn(self):
        """(frames,) From the first frame."""
        across = self.joints[THIGH, :, 1] - self.joints[THIGH, :, 0]
        heading = np.degrees(np.unwrap(np.arctan2(across[:, 1], across[:, 0])))
        return heading - heading[0]

    def head_turn(self):
        ahead = (self.matrices[:, self.stage.head] @ np.linalg.inv(self.stage.rest[self.stage.head]))[:, :2, 1]
        return np.degrees(np.unwrap(np.arctan2(-ahead[:, 0], ahead[:, 1])))

    def turn_time(self):
        """For the middle 80% of the hips' turn."""
        share = self.hips_turn() / self.hips_turn()[-1]
        return (np.argmax(share > 0.9) - np.argmax(share > 0.1)) / FPS

    def swings(self):
        """How often a foot leaves the ground."""
        aloft = self.gaps.min(axis=2) > TOUCHING
        return int((aloft[1:] & ~aloft[:-1]).sum())

    def gait(self):
        """Over the whole strides after the first second and a half, and before the last third of a second."""
        lead = self.joints[FOOT, :, 0, 1] - self.joints[FOOT, :, 1, 1]
        before = np.flatnonzero(np.diff(np.sign(lead)))
        passes = before + lead[before] / (lead[before] - lead[before + 1])
        passes = passes[(passes > 1.5 * FPS) & (passes < len(lead) - FPS / 3)]
        steps = (len(passes) - 1) // 2 * 2
        steady = slice(int(passes[0]), int(passes[steps]) + 1)
        thigh, shin, foot, _, upper_arm, forearm, _ = self.joints[:, steady]
        arm, way = forearm - upper_arm, np.interp(passes[[0, steps]], np.arange(len(lead)), self.pelvis[:, 1])
        return {
            "cadence": 60 * FPS * steps / (passes[steps] - passes[0]),
            "step": np.ptp(way) / steps,
            "bob": np.ptp(self.pelvis[steady, 2]),
            "arm swing": np.degrees(np.ptp(np.arctan2(arm[..., 1], -arm[..., 2]), axis=0)).mean(),
            "knee": np.degrees(angle_between(shin - thigh, foot - shin)).max(),
        }


def human_walk(speed):
    """The lowest and highest of each figure of `Film.gait`: within a fifth of what people do, or in their range."""
    usual = {"cadence": 39 * speed + 58, "step": 0.3 * speed + 0.32, "bob": 0.027 * speed - 0.007, "knee": 73}
    return {name: about(value) for name, value in usual.items()} | {"arm swing": (15, 46)}


def about(value):
    return 0.8 * value, 1.2 * value


RUNNING_SPEED = 3.2
HUMAN_RUN = {"cadence": about(162), "step": about(1.17), "bob": about(0.089), "knee": about(94)}
HUMAN_DRIFT = (0.001, 0.032), (0.003, 0.02)
HUMAN_TURN_TIME = about(0.9)
MOST_SLIDE, MOST_OFF_GROUND, MOST_ARMS_OUT = 0.01, 0.02, 25.0
