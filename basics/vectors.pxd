from libc.math cimport acos, asin, atan, atan2, copysign, cos, exp, isfinite, isinf, isnan, log, sin, sqrt, tan, tanh

ctypedef Py_ssize_t Index
ctypedef bint Flag

cdef extern from "vectors.h":
    cdef cppclass Vec:
        double x, y, z
        Vec()
        Vec(double, double, double)
        Vec operator+(Vec)
        Vec operator-(Vec)
        Vec operator-()
        Vec operator*(double)
        Vec operator/(double)
        Vec times(Vec)
        double dot(Vec)
        Vec cross(Vec)
        double length()
        Vec unit()
        Vec reject(Vec)
        Vec limited(double)
        Vec level()

    cdef cppclass Mat:
        Vec right, forward, up
        Mat()
        Mat(Vec, Vec, Vec)
        Vec operator*(Vec)
        Mat operator*(Mat)
        Vec unrotate(Vec)
        Mat inverse()

    cdef cppclass Quat:
        double w
        Vec axis
        Quat()
        Quat(double, Vec)

    double TINY
    Vec ZERO, RIGHT, FORWARD, UP
    Mat IDENTITY

    # Each takes as many indices as the array has other axes.
    double float_at(object, Index) except? 0.0
    double float_at(object, Index, Index) except? 0.0
    double float_at(object, Index, Index, Index) except? 0.0
    double float_at(object, Index, Index, Index, Index) except? 0.0
    Index int_at(object, Index) except? 0
    Index int_at(object, Index, Index) except? 0
    Index int_at(object, Index, Index, Index) except? 0
    Flag bool_at(object, Index) except? 0
    Flag bool_at(object, Index, Index) except? 0
    Flag bool_at(object, Index, Index, Index) except? 0
    Vec vec_at(object) except *
    Vec vec_at(object, Index) except *
    Vec vec_at(object, Index, Index) except *
    Vec vec_at(object, Index, Index, Index) except *
    Mat mat_at(object) except *
    Mat mat_at(object, Index) except *
    Mat mat_at(object, Index, Index) except *
    Quat quat_at(object, Index) except *
    Quat quat_at(object, Index, Index) except *
    Vec three_at(object, Index, Index) except *
    void put(double, object, Index) except *
    void put(double, object, Index, Index) except *
    void put(double, object, Index, Index, Index) except *
    void put(double, object, Index, Index, Index, Index) except *
    void put_vec(Vec, object, Index) except *
    void put_vec(Vec, object, Index, Index) except *
    void put_vec(Vec, object, Index, Index, Index) except *
    void put_mat(Mat, object, Index) except *
    void put_mat(Mat, object, Index, Index) except *
    void put_quat(Quat, object, Index) except *
    void put_quat(Quat, object, Index, Index) except *
    void put_three(Vec, object, Index, Index) except *
