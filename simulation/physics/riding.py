"""A prop at rest goes exactly with whatever it lies on, until that tilts, is snatched away, or something hits it.

Keys start and stop a table at once, as nothing real does. So a rider outlasts a jolt that would shift a real cup.
"""

from dataclasses import replace

import numpy as np

from ...basics.arrays import Bools, Floats, Ints, concatenate, select
from ...basics.clock import TICK
from ...basics.geometry import GRAVITY, UP, dot, from_quaternion, length, limit_length, to_quaternion, transformed
from ...motion.body.ground import Solids
from . import sleep
from .boxes import Feelers
from .collisions import ball_contacts
from .flight import LEAST_BOUNCE, ROLLING_RESISTANCE
from .impulses import FRICTION, MESH, Contacts, answer, masses
from .meshes import Triangles
from .moving_meshes import spin_of, velocity_at
from .nearby import RESTING_GAP_METRES, Nearby
from .obstacles import SUPPORTING
from .pairs import touch
from .state import Mode, PropState

# The sudden changes of its carrier's velocity that a rider outlasts.
_SIDEWAYS_JOLT_SPEED = 1.5  # For a ball, as much less as it has less grip.
_DOWNWARD_JOLT_SPEED = 2.5
_BEARING = 0.3  # The least upward share of the normal of a surface that bears a prop.
_LEVEL_WITHIN_METRES = 0.002  # Of the surfaces that bear it together.
_ALIKE_SPEED = 0.005  # Surfaces whose velocities differ by less move as one.
_RETRIED_COSINE = np.cos(np.radians(1))  # After so much more tilt, it is tried whether a box stays put.
_ROLLING_COSINE = np.cos(np.radians(2))
_CREEPING_SPEED = 0.002  # Gained in one tick.
_PUSHING_SPEED = 0.02
_LOADING_SPEED = 1.0  # What comes down on a prop more slowly leaves it at rest.
_DEEPEST_PRESS_METRES = 0.1  # Hands that go further down take what they hold through a prop.
_EASING_OUT_SPEED = 0.1  # Of a held prop that has got into the side of another.
_STILL = np.eye(4)


class Riding:
    """One tick of the props at rest, after the hands have moved and before the loose props do."""

    def __init__(self, now: float, props: PropState, nearby: Nearby, solids: Solids | None) -> None:
        self._now, self._props, self._nearby, self._start = now, props, nearby, nearby.start
        self._rests = nearby.idle | sleep.asleep(props)
        self.carried = np.tile(_STILL, (len(props.mode), 1, 1))  # (N, 4, 4) The motion of what each lies on.
        (held,), (free,) = (props.mode == Mode.HELD).nonzero(), (props.mode == Mode.FREE).nonzero()
        nearby.note_places(held, props.position[held], props.rotation[held])
        awake = free[~self._rests[free]]
        # Half of a tick's fall is in the velocity even of a prop that lies still.
        nearby.note_velocities(awake, props.velocity[awake] + UP * GRAVITY * TICK / 2, props.spin[awake])
        rows = np.union1d(free, np.flatnonzero(nearby.idle))
        for row in rows[self._start.bottom(rows).argsort(kind="stable")].tolist():
            self._follow_support(row)
        for row in held.tolist():
            self._hold_off(row)
            # The hand that sets it down leaves those round it alone as it draws back.
            beside = np.array([one for one in nearby.near(row) if one in free and self._rests[one]], int)
            props.spare(now, beside, props.holder[[row]])
        self._meet_props()
        for row in np.flatnonzero(self._rests & (nearby.unsettled | self._moves(slice(None)))).tolist():
            if self._is_hit_by_mesh(row):
                self._knock(row)
        self.riders: Ints = np.flatnonzero(self._rests & self._moves(slice(None)))
        self._carry(self.riders)
        sleeping = sleep.asleep(props)
        if len(rows := np.flatnonzero(sleeping & np.isnan(props.bed) & ~self._moves(slice(None)))):
            props.velocity[rows] = props.spin[rows] = props.slip[rows] = 0.0
            sleep.make_beds(props, rows, solids)
        if nearby.meshes and nearby.meshes.movers:
            props.bed[sleeping & nearby.unsettled] = np.nan

    def _moves(self, rows: slice | list[int]) -> Bools:
        return np.asarray(np.abs(self._nearby.motion[rows] - _STILL).max(axis=(1, 2), initial=0.0) > 1e-12)

    def _follow_support(self, row: int) -> None:
        props, nearby = self._props, self._nearby
        if not (nearby.unsettled[row] or nearby.bereft[row] or self._moves(nearby.near(row)).any()):
            return
        supports = self._supports(row)
        if supports is None:
            is_on_ground = abs(props.bottom(np.array([row]))[0] - props.ground[row]) < _LEVEL_WITHIN_METRES
            if nearby.bereft[row] if nearby.idle[row] else not is_on_ground:
                self._wake(row)
            return
        first = int(supports.gap.argmin())
        other = int(supports.other[first])
        motion = nearby.motion[other] if other != MESH else self._motion_of_mesh(int(supports.mover[first]))
        is_alike = length(velocity_at(motion, supports.other_point) - supports.velocity).max() < _ALIKE_SPEED
        is_firm = is_alike and not any(map(self._is_tumbling, set(supports.other.tolist()) - {MESH}))
        if not self._rests[row]:
            self.carried[row] = motion if is_firm else _STILL
            if props.still_ticks[row]:
                nearby.motion[row] = self.carried[row]
        elif is_firm and self._holds_on(row, motion) and self._keeps_balance(row, supports):
            nearby.motion[row] = motion
        else:
            self._wake(row)
        if other != MESH and props.with_holder[other] and props.mode[row] != Mode.HELD:
            props.spare(self._now, np.array([row]), props.holder[[other]])

    def _supports(self, row: int) -> Contacts | None:
        """The contacts that bear its weight. What lies inside a larger prop is borne by that."""
        start, nearby, found = self._start, self._nearby, []
        within = RESTING_GAP_METRES if nearby.idle[row] or self._rests[row] else _LEVEL_WITHIN_METRES
        if nearby.meshes and start.is_ball[row]:
            found.append(ball_contacts(start, row, nearby.meshes, within))
        elif nearby.meshes:
            found.append(Feelers(start, row, -np.inf, nearby.meshes).contacts(-UP * within / TICK, 0 * UP, True))
        for other in nearby.near(row):
            contacts = touch(start, row, other, 0 * UP, within)
            if contacts and nearby.are_nested(row, other):
                own, theirs = masses(start, np.array([row, other]))
                is_borne = self._rests[row] and own < theirs
                contacts = (
                    replace(contacts, normal=0 * contacts.normal + UP, gap=0 * contacts.gap) if is_borne else None
                )
            if contacts:
                found.append(replace(contacts, velocity=velocity_at(nearby.motion[other], contacts.other_point)))
        if not found:
            return None
        contacts = concatenate(found)
        bears = contacts.normal[:, 2] > _BEARING
        nearest = max(contacts.gap[bears].min(initial=np.inf), 0.0)
        return select(contacts, bears & (contacts.gap < nearest + _LEVEL_WITHIN_METRES)) if bears.any() else None

    def _motion_of_mesh(self, mover: int) -> Floats:
        assert self._nearby.meshes
        return self._nearby.meshes.motions[mover]

    def _is_tumbling(self, row: int) -> bool:
        return bool(self._props.mode[row] == Mode.FREE and not self._props.still_ticks[row])

    def _holds_on(self, row: int, motion: Floats) -> bool:
        props = self._props
        grip = ROLLING_RESISTANCE if props.is_ball[row] else FRICTION * GRAVITY
        slip = props.slip[row] + props.velocity[row] - velocity_at(motion, props.position[row])
        sideways, rising = slip[:2] - limit_length(slip[:2], grip * TICK), max(slip[2] - GRAVITY * TICK, 0.0)
        props.slip[row] = *sideways, rising
        return bool(
            length(sideways) < _SIDEWAYS_JOLT_SPEED * grip / (FRICTION * GRAVITY) and rising < _DOWNWARD_JOLT_SPEED
        )

    def _keeps_balance(self, row: int, supports: Contacts) -> bool:
        props, rows = self._props, np.array([row])
        if props.mode[row] == Mode.SCRIPTED:
            return True
        tilt = props.rotation[row, 2] @ props.upright[row]
        if props.is_ball[row] or tilt > _RETRIED_COSINE:
            return bool(tilt > _ROLLING_COSINE)
        props.upright[row], falling = props.rotation[row, 2], np.append(-UP * GRAVITY * TICK, 0 * UP)
        still = replace(supports, gap=0 * supports.gap, velocity=0 * supports.velocity)
        return bool(length(answer(props, rows, falling[None], still)[0, :3]) < _CREEPING_SPEED)

    def _hold_off(self, held: int) -> None:
        """Keep it out of a prop that hands press it down on, and out of any that is held or animated."""
        props, nearby = self._props, self._nearby
        for other in nearby.near(held):
            if not (contacts := nearby.contacts(held, other)):
                continue
            normal, is_held = contacts.normal[0], props.mode[other] == Mode.HELD
            is_on_it, is_animated = (
                normal[2] > SUPPORTING,
                props.mode[other] == Mode.SCRIPTED and not nearby.idle[other],
            )
            if not (is_on_it or is_animated or (is_held and normal[2] > -SUPPORTING)):
                continue
            relative = contacts.velocity - velocity_at(nearby.motion[held], contacts.point)
            gap = np.maximum(contacts.gap, 0.0 if is_on_it else -_EASING_OUT_SPEED * TICK)
            depth = (dot(relative, contacts.normal) * TICK - gap).max()
            if 0 < depth < _DEEPEST_PRESS_METRES:
                # Of two that are held side by side, the first gives half, and the second what is then left.
                push = normal * depth / (2 if is_held and other > held and not is_on_it else 1)
                props.position[held] += push
                props.push[held] += push
                nearby.motion[held, :3, 3] += push

    def _meet_props(self) -> None:
        """Wake what a prop runs into. One that its animation drives into another leaves that, unless it is pushing."""
        props, nearby = self._props, self._nearby
        animated = (props.mode == Mode.SCRIPTED) & ~nearby.idle
        for prop, other in nearby.pairs:
            pair = [prop, other]
            if not (self._rests | animated)[pair].any() or np.array_equal(*nearby.motion[pair]):
                continue
            if not (contacts := nearby.contacts(prop, other)):
                continue
            speed = nearby.closing(contacts)
            for row, by, normal in ((prop, other, contacts.normal[0]), (other, prop, -contacts.normal[0])):
                is_load = normal[2] < -SUPPORTING and (props.mode[by] == Mode.HELD or speed < _LOADING_SPEED)
                if self._rests[row] and speed > _PUSHING_SPEED and not is_load:
                    self._knock(row)
                is_flung = props.mode[row] == Mode.SCRIPTED and (props.is_ball[row] or animated[by])
                is_fresh = contacts.gap.min() > -_LEVEL_WITHIN_METRES
                if animated[row] and is_flung and is_fresh and min(speed, -props.velocity[row] @ normal) > LEAST_BOUNCE:
                    self._set_loose(row)

    def _is_hit_by_mesh(self, row: int) -> bool:
        start, meshes, motion = self._start, self._nearby.meshes, self._nearby.motion[row]
        if not meshes:
            return False
        rows, velocity = np.array([row]), velocity_at(motion, start.position[row])
        if not start.is_ball[row]:
            contacts = Feelers(start, row, -np.inf, meshes).contacts(velocity, spin_of(motion))
            return self._nearby.closing(contacts) > _PUSHING_SPEED
        centre, radius = start.position[rows], start.radius[rows]
        near, corners, mover = meshes.triangles_near(centre, radius + TICK * length(velocity))
        if not len(near):
            return False
        return Triangles(start, near + row, corners, mover, meshes).strikes(start, row, velocity, _PUSHING_SPEED)

    def _knock(self, row: int) -> None:
        """Wake it, and all that it touches, which the blow may reach in this tick."""
        if self._rests[row]:
            self._wake(row)
            for other in self._nearby.near(row):
                if self._rests[other] and touch(self._start, row, other, 0 * UP, _LEVEL_WITHIN_METRES):
                    self._knock(other)

    def _wake(self, row: int) -> None:
        """It keeps the velocity that it had."""
        if self._rests[row]:
            rows = np.array([row])
            self._set_loose(row)
            self._nearby.note_velocities(rows, self._props.velocity[rows], self._props.spin[rows])

    def _set_loose(self, row: int) -> None:
        props = self._props
        if props.mode[row] == Mode.SCRIPTED:
            self._nearby.take(np.array([row]))
            props.rotation[row] = self._start.rotation[row]
        self._rests[row], props.still_ticks[row] = False, 0

    def _carry(self, rows: Ints) -> None:
        props = self._props
        if len(fresh := rows[props.mode[rows] == Mode.SCRIPTED]):
            self._nearby.take(fresh)
            sleep.put_to_sleep(props, fresh)
        for row in rows.tolist():
            motion = self._nearby.motion[row]
            props.velocity[row], props.spin[row] = velocity_at(motion, props.position[row]), spin_of(motion)
            props.position[row] = transformed(motion, props.position[row])
            props.rotation[row] = from_quaternion(to_quaternion(motion[:3, :3] @ props.rotation[row]))
        props.bed[rows] = np.nan
