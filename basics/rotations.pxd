from .scalars cimport clamp, hypot, radians
from .vectors cimport *

cdef double _NEARLY_OPPOSITE, _LEAST_FIRST_ENTRY

cdef Mat from_quaternion(Quat quaternion)
cdef Quat to_quaternion(Mat rotation)
cdef Quat mix_quaternions(Quat first, Quat second, double share)
cdef Mat from_rotation_vector(Vec vector)
cdef Vec to_rotation_vector(Mat rotation)
cdef Mat slerp(Mat start, Mat end, double share)
cdef Mat rotation_between(Vec start, Vec end)
cdef double angle_between(Vec first, Vec second)
cdef Mat frame_from(Vec forward, Vec up)
cdef Mat turn_matrix(Vec angles)
cdef double heading_of(Vec direction)
cdef double elevation_of(Vec direction)
cdef Vec direction_of(double heading)
cdef Vec from_spherical(double azimuth, double elevation)
cdef Mat spherical_frame(double azimuth, double elevation)
cdef Vec turned_by(Vec vector, double heading)
