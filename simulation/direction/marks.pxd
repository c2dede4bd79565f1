from ...basics.vectors cimport *
from ...motion.body.skeleton cimport Pose
