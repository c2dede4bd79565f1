"""Recordings as their recorders save them, and as spreadsheets save them again."""

import csv
import io
import re

import numpy as np
import pytest
from ava_perception.basics.errors import AvaError
from ava_perception.files.recordings.options import Options
from ava_perception.files.recordings.tracks import read_track_file
from hypothesis import given, settings
from hypothesis import strategies as st

# Each has a ball that goes from (0, 0, 1) to (1, 2, 3) in half a second, and some a bat that stays at (4, 0, 1).
BALL, BAT = [[0, 0, 0, 1], [0.5, 1, 2, 3]], [[0, 4, 0, 1], [0.5, 4, 0, 1]]
SIDE_VIEW, PLAN = [[0, 0, 0, 1], [0.5, 1, 0, 3]], [[0, 0, 0, 0], [0.5, 1, 2, 0]]
OPTITRACK = """\
Format Version,1.23,Take Name,Café,Export Frame Rate,4.000000,Length Units,Millimeters

,Type,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Marker,Marker,Marker
,Name,Ball,Ball,Ball,Ball,Ball,Ball,Ball,Ball,Bat,Bat,Bat
,ID,A,A,A,A,A,A,A,A,B,B,B
,,Rotation,Rotation,Rotation,Rotation,Position,Position,Position,Mean Marker Error,Position,Position,Position
Frame,Time (Seconds),X,Y,Z,W,X,Y,Z,,X,Y,Z
0,0.00,0,0,0,1,0,1000,0,0.1,4000,1000,0
1,0.25
2,0.50,0,0,0,1,1000,3000,-2000,0.1,4000,1000,0
"""
OLD_OPTITRACK = """\
Format Version,1.21,Length Units,Meters

,,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body,Rigid Body
,,Ball,Ball,Ball,Ball,Ball,Ball
,,1,1,1,1,1,1
,,Rotation,Rotation,Rotation,Position,Position,Position
Frame,Time,X,Y,Z,X,Y,Z
0,0.0,10,20,30,0,1,0
1,0.5,10,20,30,1,3,-2
"""
DEVICES = "Devices\n1000\n,,Plate - CoP,,\nFrame,Sub Frame,Cx,Cy,Cz\n,,mm,mm,mm\n" + "1,0,5,5,5\n" * 300 + "\n"
VICON = """\
Trajectories
4
,,Ball,,,Bat,,,Unseen,,
Frame,Sub Frame,X,Y,Z,X,Y,Z,X,Y,Z
,,mm,mm,mm,mm,mm,mm,mm,mm,mm
1,0,0,0,1000,4000,0,1000,,,
2,0,,,,,,,,,
3,0,1000,2000,3000,4000,0,1000,,,

"""
VICON_OBJECTS = """\
Objects
2
,,Ball,,,,,
Frame,Sub Frame,RX,RY,RZ,TX,TY,TZ
,,rad,rad,rad,mm,mm,mm
1,0,1,1,1,0,0,1000
2,0,1,1,1,1000,2000,3000
"""
TRC = """\
PathFileType,4,(X/Y/Z),throw.trc
DataRate,CameraRate,NumFrames,NumMarkers,Units
4.00,4.00,3,2,mm
Frame#,Time,Ball,,,Bat
,,X1,Y1,Z1,X2,Y2,Z2

1,0.00,0,1000,0,4000,1000,0
2,0.25,NaN,NaN,NaN,0,0,0
3,0.50,1000,3000,-2000,4000,1000,0
"""
RECORDINGS = {
    "OptiTrack": (OPTITRACK, {}, {"Ball": BALL, "Bat": BAT}),
    "older OptiTrack": (OLD_OPTITRACK, {}, {"Ball": BALL}),
    "Vicon": (VICON, {}, {"Ball": BALL, "Bat": BAT}),
    "Vicon among other sections": (DEVICES + VICON + DEVICES, {}, {"Ball": BALL, "Bat": BAT}),
    "Vicon objects": (VICON_OBJECTS, {}, {"Ball": BALL}),
    "TRC": (TRC, {"up": "y"}, {"Ball": BALL, "Bat": BAT}),
    "TRC with spread values": (
        TRC.replace("4.00,4.00,3,2,", "4.00,,4.00,,3,,,2,"),
        {"up": "y"},
        {"Ball": BALL, "Bat": BAT},
    ),
    "a Vicon object that is lost": (
        VICON_OBJECTS.replace("\n2\n", "\n4\n").replace("\n2,0,", "\n2,0\n3,0,"),
        {},
        {"Ball": BALL},
    ),
    "a lone OptiTrack body that is lost": (OLD_OPTITRACK.replace("\n1,", "\n1,0.25\n2,"), {}, {"Ball": BALL}),
    "OptiTrack's local space without bones": (
        OPTITRACK.replace("Millimeters", "Millimeters,Coordinate Space,Local"),
        {},
        {"Ball": BALL, "Bat": BAT},
    ),
    "OptiTrack without its first line": (OPTITRACK.partition("\n")[2], {"unit": 0.001}, {"Ball": BALL, "Bat": BAT}),
    "Tracker": ("mass A\nt,x,y,v_{x},v_{y}\n0.0E0,0,1,,\n5.0E-1,1,3,2,4\n", {"up": "y"}, {"mass A": SIDE_VIEW}),
    "Tracker with two masses": (
        "#multi:\n,Ball,,Bat,\nt,x,y,x,y\n0,0,1,4,1\n0.5,1,3,4,1\n",
        {"up": "Y"},
        {"Ball": SIDE_VIEW, "Bat": BAT},
    ),
    "a time for each point": (
        "Ball,,,Bat\nt,x,y,t,x,y\n0,0,1,0,4,1\n0.5,1,3,,,\n,,,0.5,4,1\n",
        {"up": "y"},
        {"Ball": SIDE_VIEW, "Bat": BAT},
    ),
    "frames": ("frame,id,x,y,type\n100,7,0,0,ped\n115,7,1,2,ped\n", {"up": "z", "fps": 30}, {"7": PLAN}),
    "numbered rows": ("id,Time,PosX,PosY,PosZ\n1,0,0,0,1\n2,0.5,1,2,3\n", {}, {"1": BALL}),
    "interleaved": (
        "time_ms,name,x_cm,y_cm,z_cm\n0,Ball,0,0,100\n0,Bat,400,0,100\n500,Ball,100,200,300\n500,Bat,400,0,100\n",
        {},
        {"Ball": BALL, "Bat": BAT},
    ),
    "a group for each": (
        "Seconds,Ball_x,Ball_y,Ball_z,Ball_vx,Ball_vy,Bat_x,Bat_y,Bat_z\n0,0,0,1,9,9,4,0,1\n0.5,1,2,3,9,9,4,0,1\n",
        {},
        {"Ball": BALL, "Bat": BAT},
    ),
    "a robot's pose": (
        "#timestamp [ns],tx,ty,tz,qx,qy,qz,qw\n1400000000000000000,0,0,1,0,0,0,1\n1400000000500000000,1,2,3,0,0,0,1\n",
        {},
        {"1": BALL},
    ),
    "dates": ("time,x,y,z\n2024-05-31 23:59:59.75,0,0,1\n2024-06-01 00:00:00.25,1,2,3\n", {}, {"1": BALL}),
    "a clock": ("time,x,y,z\n0:59.75,0,0,1\n1:00.25,1,2,3\n", {}, {"1": BALL}),
    "unlabelled milliseconds": ("time,x,y,z\n0,0,0,1\n500,1,2,3\n", {"fps": 1000}, {"1": BALL}),
    "a stated rate and no time": ("FREQUENCY,2\nBall X,Ball Y,Ball Z\n0,0,1\n1,2,3\n", {}, {"Ball": BALL}),
    "pixels": ("t,x (px),y (px)\n0,0,100\n0.5,100,300\n", {"up": "y", "unit": 0.01}, {"1": SIDE_VIEW}),
    "other headings": (
        "Uhr,Ost,Nord,Höhe\n0,0,0,1\n0.5,1,2,3\n",
        {"columns": {"t": "uhr", "x": "Ost", "y": "Nord", "z": "Höhe"}},
        {"1": BALL},
    ),
    "no header": ("10,7,0,0\n11,7,1,2\n", {"columns": "frame=1,track=2,x=3,y=4", "up": "z", "fps": 2}, {"7": PLAN}),
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("recordings") / "recording.csv"


def read(path, content, up=None, unit=None, fps=None, columns=None):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_track_file(path, Options.checked(up, unit, fps, columns))


def saved_again(text, delimiter, mark, padded, quoting, line_end):
    rows = list(csv.reader(io.StringIO(text)))
    width, saved = max(map(len, rows)) * padded, io.StringIO()
    for row in rows:
        cells = [cell.replace(".", mark) if re.fullmatch(r"[-\d.E]+", cell) else cell for cell in row]
        csv.writer(saved, delimiter=delimiter, quoting=quoting, lineterminator=line_end).writerow(
            cells + [""] * (width - len(cells))
        )
    return saved.getvalue()


@pytest.mark.parametrize("name", RECORDINGS)
@settings(max_examples=25)
@given(
    style=st.sampled_from([",.", "\t.", ";,", "\t,", ";."]),
    padded=st.booleans(),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_it_reads_the_same_however_it_is_saved(path, name, style, padded, quoting, line_end, encoding):
    text, options, wanted = RECORDINGS[name]
    file = read(path, saved_again(text, *style, padded, quoting, line_end).encode(encoding), **options)
    assert [track.name for track in file.tracks] == list(wanted)
    for track, samples in zip(file.tracks, wanted.values(), strict=True):
        assert np.column_stack([track.time - track.time[0], track.position]) == pytest.approx(np.array(samples))
    assert not file.warnings


def throw(header, up=2, scale=1.0):
    time = np.arange(60) / 60
    position = np.column_stack([3 * time, 0 * time, 0 * time]) + np.random.default_rng(1).normal(0, 0.003, (60, 3))
    position[:, up] += 1 + 5 * time - 4.9 * time**2
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in np.column_stack([time, position * scale]))


@pytest.mark.parametrize(
    ("content", "message", "options"),
    [
        ("t,x,y\n0,0,0\n", "two coordinates.*'t', 'x', 'y'.*option 'up'", {"up": "z"}),
        (TRC, "which way is up.*option 'up'", {"up": "y"}),
        ("frame,x,y,z\n0,0,0,0\n", "frames.*'frame', 'x', 'y', 'z'.*option 'fps'", {"fps": 30}),
        ("x,y,z\n0,0,0\n", "no column holds the time.*'x', 'y', 'z'.*'columns'.*'fps'", {"fps": 30}),
        ("time,x,y,z\n0,0,0,0\n33,0,0,0\n", "steps of 33.*option 'fps'", {"fps": 1000}),
        ("t,x,y,z\n1700000000000,0,0,0\n", "may not be in seconds.*option 'fps'", {"fps": 1000}),
        ("t,x (px),y (px),z (px)\n0,0,0,0\n", "'px'.*option 'unit'", {"unit": 0.01}),
        ("Log\nt,East,North\n0,0,0\n", "'t', 'East', 'North'.*'columns'", {"columns": "x=East,y=3", "up": "z"}),
        ("0,1,2,3\n1,1,2,3\n", "no header.*option 'columns'", {"columns": "t=1,x=2,y=3,z=4"}),
        ("time,x,y,z,who\n0,0,0,0,a\n0,1,0,0,b\n", "two places.*'who'.*'columns'", {"columns": "track=who"}),
        (throw("time,x,y,z", up=1), "falls along y.*option 'up'", {"up": "y"}),
        (throw("time,x,y,z", scale=1000), "in millimetres.*option 'unit'", {"unit": 0.001}),
        (throw("time,x,y,z", 1, 100), "in centimetres.*'unit'.*falls along y.*'up'", {"unit": 0.01, "up": "y"}),
        ("time,x,y,z\n0,0,0,0\n1,1400,0,0\n", "1,400 m/s.*option 'unit'", {"unit": 1}),
        ("time,x,y,z\n0,0,1.6,2\n1,0,1.7,0\n2,0,1.6,-2\n", "level in y.*option 'up'", {"up": "y"}),
    ],
    ids=range(15),
)
def test_a_refusal_names_the_option_that_settles_it(path, content, message, options):
    with pytest.raises(AvaError, match=message):
        read(path, content)
    assert read(path, content, **options).tracks


def test_a_throw_that_agrees_with_the_guess_is_read(path):
    assert not read(path, throw("time,x,y,z")).warnings


def test_our_own_columns_are_read_as_they_stand_with_a_warning(path):
    file = read(path, throw("t,x,y,z", 1, 1000))
    assert file.tracks[0].position[0] == pytest.approx([0, 1000, 0], abs=10)
    assert ["millimetres" in file.warnings[0], "falls along y" in file.warnings[1]] == [True, True]
    assert [track.name for track in read(path, "name,t,x,y,z\na,0,0,0,0\na,1,0,0,0\n").tracks] == ["1"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("t,x,y,z\n0,1,,3\n", {}, "line 2: y is empty"),
        ("t,x,y,z\n0,,,\n", {}, "no row holds a position"),
        ("t,x,y,z\n0,1,2,3\nend,,,\n", {}, "line 3: t is 'end'"),
        ("t,x,y,z,X\n0,1,2,3,4\n", {}, "two columns are named 'x'"),
        ("t,T,x,y,z\n0,1,2,3,4\n", {}, "two columns are named 't'"),
        ("t,x,y,z\n0,1,2,3\n", {"columns": "t=Clock"}, "no column 'Clock'.*'t', 'x', 'y', 'z'"),
        ("t,x,y,z\n0,1,2,3\n", {"columns": "when=t"}, "may name each of track, t, frame"),
        ("t,x,y,z\n0,1,2,3\n", {"up": "x"}, "'up' is 'x'"),
        ("t,x,y,z\n0,1,2,3\n", {"unit": 0}, "'unit' is 0"),
        ("t,x,y,z\n0,1,2,3\n", {"fps": float("nan")}, "'fps' is nan"),
    ],
)
def test_what_is_wrong_is_named(path, content, options, message):
    with pytest.raises(AvaError, match=message):
        read(path, content, **options)


@settings(max_examples=300)
@given(st.sampled_from(list(RECORDINGS.values())), st.data())
def test_a_damaged_recording_gives_tracks_or_a_message(path, recording, data):
    text, options, _ = recording
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start] + data.draw(st.text(',\n"x1.:', max_size=3)) + text[start + data.draw(st.integers(0, 40)) :]
    try:
        tracks = read(path, damaged, **options).tracks
    except AvaError as error:
        assert path.name in str(error)
    else:
        assert all(np.isfinite(track.position).all() and (np.diff(track.time) > 0).all() for track in tracks)


def lone_body(places, kind="Rigid Body", space="Global"):
    """As Motive saves it, in metres."""
    head = f"Format Version,1.23,Length Units,Meters,Coordinate Space,{space}\n\n"
    labels = {"Type": kind, "Name": "Kite", "ID": "1", "": "Position"}
    head += "".join(f",{label},{cell},{cell},{cell}\n" for label, cell in labels.items()) + "Frame,Time,X,Y,Z\n"
    return head + "".join(f"{row},{row / 100},{x},{y},{z}\n" for row, (x, y, z) in enumerate(places))


@pytest.mark.parametrize("step", [0.0, 0.01, 0.3])
def test_zeros_that_a_lone_point_leaps_to_are_gaps(path, step):
    places = np.array([(step * (row - 20), 1.5, 0) for row in range(40)])
    lost = np.isin(np.arange(40), [0, 1, 2, 19, 20, 39])
    (track,) = read(path, lone_body(places * ~lost[:, None])).tracks
    assert track.time == pytest.approx(np.flatnonzero(~lost) / 100)


def test_a_point_that_starts_at_zero_is_kept_there_and_lost_elsewhere(path):
    places = np.array([(0.01 * max(row - 3, 0) * (row != 30), 0, 0) for row in range(40)])
    (track,) = read(path, lone_body(places)).tracks
    assert np.setdiff1d(np.arange(40), np.rint(100 * track.time)).tolist() == [30]


def test_zeros_are_judged_track_by_track(path):
    rows = "".join(f"{row},a,{row / 100},0,0\n{row},b,5,{row / 100},1\n" for row in range(9))
    tracks = read(path, f"fps,100\nframe,id,x,y,z\n{rows}").tracks
    assert [len(track.time) for track in tracks] == [9, 9]


@pytest.mark.parametrize("cell", ["#DIV/0!", "NaN"])
def test_a_spoilt_frame_number_is_neither_a_comment_nor_a_title(path, cell):
    with pytest.raises(AvaError, match=f"line 8.*{cell}"):
        read(path, VICON.replace("\n3,0,", f"\n{cell},0,"))


def test_bones_that_are_placed_from_their_parents_are_refused(path):
    places = [(0, 0.1, 0)] * 3
    assert read(path, lone_body(places, "Bone")).tracks
    assert read(path, lone_body(places, "Bone Marker", "Local")).tracks
    with pytest.raises(AvaError, match=r"Local.*Global"):
        read(path, lone_body(places, "Bone", "Local"))


@pytest.mark.parametrize(
    ("name", "start", "message"),
    [
        ("walk.c3d", b"\x02\x50", "C3D.*TRC or CSV"),
        ("walk.csv", b"\x02\x50", "C3D.*TRC or CSV"),
        ("throws.XLSX", b"PK\x03\x04", "Excel.*sheet as CSV"),
        ("throws.csv.gz", b"\x1f\x8b", "gzip.*Unpack"),
        ("take.tak", b"", "Motive"),
        ("other.dat", b"", "not text.*Export it as CSV"),
    ],
)
def test_a_binary_file_is_named_with_what_to_export(tmp_path, name, start, message):
    with pytest.raises(AvaError, match=message):
        read(tmp_path / name, start + bytes(range(1, 256)) + bytes(40))
