"""Which folders of tests need to run on one Blender only."""

WITHOUT_BLENDER = ("behaviours", "files", "football", "motion", "perception", "presentation", "simulation")
# Long tests that are mostly of the motion. Only `make test-all` runs them on a second Blender, to keep CI short.
OF_THE_CORE = (
    "blender/demos/test_pyramid.py",
    "blender/direction/test_beats.py",
    "blender/direction/test_conversation.py",
    "blender/direction/test_gestures.py",
    "blender/direction/test_getting_up.py",
    "blender/direction/test_interest.py",
    "blender/direction/test_on_time.py",
    "blender/direction/test_own_clips.py",
    "blender/direction/test_seated.py",
    "blender/direction/test_unperceived.py",
    "blender/direction/test_walking_by_takes.py",
    "blender/direction/test_walking_routes.py",
    "blender/explainer/test_captions.py",
    "blender/football/test_add_move.py",
    "blender/football/test_kickers.py",
    "blender/football/test_outcomes.py",
    "blender/football/test_real_shots.py",
    "blender/football/test_situations.py",
    "blender/props/test_solid_props.py",
    "blender/rig/test_beats.py",
    "blender/rig/test_kicks.py",
    "blender/rig/test_living_body.py",
    "blender/rig/test_neutral_poses.py",
    "blender/rig/test_root_motion.py",
    "blender/rig/test_sitting.py",
    "blender/test_behaviours.py",
    "blender/test_games.py",
    "blender/test_ways.py",
)
