"""Seeded lines whose stresses are known, and the strokes of evaluated wrists."""

import bpy
import numpy as np
from ava_perception.blender.data.packing import packed_sound

RATE = 8000


def line(seconds, seed, is_speech, gaps=(1.0, 2.2)):
    """Samples, and the times of their stresses. Speech has uneven syllables, pauses and the noise of a room."""
    random, time = np.random.default_rng(seed), np.arange(seconds * RATE) / RATE
    stresses = 0.4 + np.cumsum(random.uniform(*gaps, seconds))
    stresses, envelope, at = stresses[stresses < seconds - 0.5], np.zeros(len(time)), 0.3

    def add(middle, lasts, loudness):
        phase = np.clip((time - middle) / lasts + 0.5, 0, 1)
        np.maximum(
            envelope, loudness * np.sin(np.pi * phase) ** (0.7 if is_speech else 0.1) * (phase < 1), out=envelope
        )

    for stress in stresses:
        add(stress, random.uniform(0.2, 0.3), random.uniform(0.7, 1.0))
    while is_speech and at < seconds:
        lasts = random.uniform(0.12, 0.24)
        if np.abs(stresses - at).min() > 0.15:
            add(at, lasts, random.uniform(0.22, 0.48))
        at += 0.9 * lasts + 0.45 * (random.random() < 0.08)
    noise = 0.002 * is_speech * random.standard_normal(len(time))
    return 0.08 * envelope * np.sin(2 * np.pi * 160 * time) + noise, stresses


def speak(obj, samples):
    """From the first frame."""
    bpy.context.scene.frame_set(1)
    bpy.ops.object.speaker_add()
    voice = bpy.context.object
    voice.parent, voice.data.sound = obj, packed_sound("Line", samples, RATE)


def peaks(values, fps, least):
    """The times of the peaks that fall away by `least` on both sides before anything higher."""
    found = []
    for at in np.flatnonzero((values[1:-1] > values[:-2]) & (values[1:-1] >= values[2:])) + 1:
        sides = (side[: np.append(side > values[at], True).argmax()] for side in (values[at::-1], values[at:]))
        if values[at] - max(side.min() for side in sides) >= least:
            found.append(at / fps)
    return np.array(found)


def strokes(wrists, fps):
    """Of wrists (frames, 2, 3) that begin at rest: the times of strokes by speed, and by distance from rest."""
    speed = np.linalg.norm(np.gradient(wrists, axis=0), axis=-1).max(axis=1) * fps
    return peaks(speed, fps, 0.45), peaks(np.linalg.norm(wrists - wrists[0], axis=-1).max(axis=1), fps, 0.04)


def share_on(times, stresses):
    return np.mean(np.abs(times[:, None] - stresses).min(axis=1) <= 0.15)
