// vectors.py for compiled code, as values that never touch the heap. Each sum is in the same order as there, so
// both give the same bits. Every access to an array is checked.
#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>

static const double TINY = 1e-12;

struct Vec {
    double x, y, z;
    Vec() = default;
    constexpr Vec(double x, double y, double z) : x(x), y(y), z(z) {}
    Vec operator+(Vec other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vec operator-(Vec other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vec operator-() const { return {-x, -y, -z}; }
    Vec operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
    Vec operator/(double divisor) const { return {x / divisor, y / divisor, z / divisor}; }
    void operator+=(Vec other) { *this = *this + other; }
    void operator-=(Vec other) { *this = *this - other; }
    void operator*=(double factor) { *this = *this * factor; }
    void operator/=(double divisor) { *this = *this / divisor; }
    Vec times(Vec other) const { return {x * other.x, y * other.y, z * other.z}; }
    double dot(Vec other) const { return x * other.x + y * other.y + z * other.z; }
    Vec cross(Vec other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
    double length() const { return sqrt(dot(*this)); }
    Vec unit() const {
        double size = length();
        return *this / (size > TINY ? size : TINY);
    }
    Vec reject(Vec axis) const { return *this - axis * dot(axis); }
    Vec limited(double most) const {
        double size = length();
        return size > most && size > TINY ? *this * (most / size) : *this;
    }
    Vec level() const { return {x, y, 0.0}; }
};

struct Mat {
    Vec right, forward, up;
    Mat() = default;
    constexpr Mat(Vec right, Vec forward, Vec up) : right(right), forward(forward), up(up) {}
    Vec operator*(Vec vector) const { return right * vector.x + forward * vector.y + up * vector.z; }
    Mat operator*(const Mat &other) const { return {*this * other.right, *this * other.forward, *this * other.up}; }
    Vec unrotate(Vec vector) const { return {right.dot(vector), forward.dot(vector), up.dot(vector)}; }
    Mat inverse() const { return {{right.x, forward.x, up.x}, {right.y, forward.y, up.y}, {right.z, forward.z, up.z}}; }
};

struct Quat {
    double w;
    Vec axis;
    Quat() = default;
    constexpr Quat(double w, Vec axis) : w(w), axis(axis) {}
};

static constexpr Vec ZERO{0, 0, 0}, RIGHT{1, 0, 0}, FORWARD{0, 1, 0}, UP{0, 0, 1};
static constexpr Mat IDENTITY{RIGHT, FORWARD, UP};

// A step of an access. The compiler is told to hurry, and would leave each one a call.
#ifdef _MSC_VER
#define STEP __forceinline
#else
#define STEP inline __attribute__((always_inline))
#endif

namespace arrays {

// How NumPy 1 and 2 both begin these. Asking for a buffer instead would cost ten times the access.
struct Dtype {
    PyObject_HEAD
    void *scalar;
    char kind, code, byte_order;
};
struct Array {
    PyObject_HEAD
    char *data;
    int axes;
    Py_ssize_t *shape, *strides;
    void *base;
    Dtype *dtype;
    int flags;
};
static const int WRITEABLE = 0x400;

// The last axes of an array, at some index of the others. It is false if an error has been raised.
struct Place {
    char *data;
    const Py_ssize_t *shape, *strides;
    char code;
    explicit operator bool() const { return data; }
};

STEP Place refuse(PyObject *kind, const char *message) {
    PyErr_SetString(kind, message);
    return {};
}

// Goes to an index of the first axis that is left, if it has one.
STEP bool enter(Place &at, Py_ssize_t index) {
    Py_ssize_t size = *at.shape++;
    if (index < 0) index += size;
    if (index < 0 || index >= size) return false;
    at.data += index * *at.strides++;
    return true;
}

static PyTypeObject *ndarray;

inline bool is_array(PyObject *object) {
    if (!ndarray) {
        PyObject *numpy = PyImport_ImportModule("numpy");
        ndarray = (PyTypeObject *)(numpy ? PyObject_GetAttrString(numpy, "ndarray") : nullptr);
        Py_XDECREF(numpy);
    }
    return ndarray && PyObject_TypeCheck(object, ndarray);
}

#define NUMERIC_TYPES(CASE) \
    CASE('?', bool) CASE('l', long) CASE('q', long long) CASE('f', float) CASE('i', int) CASE('h', short) \
    CASE('b', int8_t) CASE('B', uint8_t)

STEP bool is_numeric(const Dtype *dtype) {
#define OR_IS(letter, type) || dtype->code == letter
    return dtype->byte_order != '>' && (dtype->code == 'd' NUMERIC_TYPES(OR_IS));
}

template <class... Indices>
STEP Place place(PyObject *object, int inner_axes, bool to_write, Indices... indices) {
    if (Py_TYPE(object) != ndarray && !is_array(object)) return refuse(PyExc_TypeError, "expected a NumPy array");
    const Array *array = (Array *)object;
    if (array->axes != (int)sizeof...(indices) + inner_axes)
        return refuse(PyExc_IndexError, "wrong number of indices for the array");
    if (!is_numeric(array->dtype))
        return refuse(PyExc_TypeError, "expected an array of floats, signed integers, bytes or booleans");
    if (to_write && !(array->flags & WRITEABLE)) return refuse(PyExc_ValueError, "the array is read-only");
    Place at{array->data, array->shape, array->strides, array->dtype->code};
    return (enter(at, indices) && ...) ? at : refuse(PyExc_IndexError, "index is out of bounds");
}

STEP bool fits(bool does) { return does || refuse(PyExc_IndexError, "the array's last axes do not fit the value"); }

inline double read_other(const char *data, char code) {
#define READ(letter, type) if (code == letter) return (double)*(const type *)data;
    NUMERIC_TYPES(READ)
    return 0.0;
}

inline void write_other(char *data, char code, double value) {
#define WRITE(letter, type) if (code == letter) *(type *)data = (type)value;
    NUMERIC_TYPES(WRITE)
}

STEP double read(const Place &at, Py_ssize_t bytes) {
    return at.code == 'd' ? *(const double *)(at.data + bytes) : read_other(at.data + bytes, at.code);
}

STEP void write(const Place &at, Py_ssize_t bytes, double value) {
    if (at.code == 'd') *(double *)(at.data + bytes) = value;
    else write_other(at.data + bytes, at.code, value);
}

STEP Vec read_three(const Place &at, Py_ssize_t first, Py_ssize_t stride) {
    return {read(at, first), read(at, first + stride), read(at, first + 2 * stride)};
}

STEP void write_three(const Place &at, Py_ssize_t first, Py_ssize_t stride, const Vec &value) {
    write(at, first, value.x), write(at, first + stride, value.y), write(at, first + 2 * stride, value.z);
}

STEP Vec read_vec(const Place &at) {
    if (!at || !fits(at.shape[0] == 2 || at.shape[0] == 3)) return ZERO;
    return at.shape[0] == 3 ? read_three(at, 0, at.strides[0]) : Vec(read(at, 0), read(at, at.strides[0]), 0.0);
}

STEP Mat read_mat(const Place &at) {
    if (!at || !fits(at.shape[0] == 3 && at.shape[1] == 3)) return IDENTITY;
    Py_ssize_t down = at.strides[0], across = at.strides[1];
    return {read_three(at, 0, down), read_three(at, across, down), read_three(at, 2 * across, down)};
}

STEP Quat read_quat(const Place &at) {
    if (!at || !fits(at.shape[0] == 4)) return {1.0, ZERO};
    return {read(at, 0), read_three(at, at.strides[0], at.strides[0])};
}

STEP void write_vec(const Place &at, const Vec &value) {
    if (!at || !fits(at.shape[0] == 2 || at.shape[0] == 3)) return;
    if (at.shape[0] == 3) write_three(at, 0, at.strides[0], value);
    else write(at, 0, value.x), write(at, at.strides[0], value.y);
}

STEP void write_mat(const Place &at, const Mat &value) {
    if (!at || !fits(at.shape[0] == 3 && at.shape[1] == 3)) return;
    Py_ssize_t down = at.strides[0], across = at.strides[1];
    write_three(at, 0, down, value.right), write_three(at, across, down, value.forward);
    write_three(at, 2 * across, down, value.up);
}

STEP void write_quat(const Place &at, const Quat &value) {
    if (at && fits(at.shape[0] == 4)) write(at, 0, value.w), write_three(at, at.strides[0], at.strides[0], value.axis);
}

}  // namespace arrays
#undef STEP

template <class... Indices> inline double float_at(PyObject *array, Indices... index) {
    arrays::Place at = arrays::place(array, 0, false, index...);
    return at ? arrays::read(at, 0) : 0.0;
}
template <class... Indices> inline Py_ssize_t int_at(PyObject *array, Indices... index) {
    return (Py_ssize_t)float_at(array, index...);
}
template <class... Indices> inline int bool_at(PyObject *array, Indices... index) {
    return float_at(array, index...) != 0.0;
}
template <class... Indices> inline Vec vec_at(PyObject *array, Indices... index) {
    return arrays::read_vec(arrays::place(array, 1, false, index...));
}
template <class... Indices> inline Mat mat_at(PyObject *array, Indices... index) {
    return arrays::read_mat(arrays::place(array, 2, false, index...));
}
template <class... Indices> inline Quat quat_at(PyObject *array, Indices... index) {
    return arrays::read_quat(arrays::place(array, 1, false, index...));
}
inline Vec three_at(PyObject *array, Py_ssize_t row, Py_ssize_t first) {
    return {float_at(array, row, first), float_at(array, row, first + 1), float_at(array, row, first + 2)};
}

template <class... Indices> inline void put(double value, PyObject *array, Indices... index) {
    if (arrays::Place at = arrays::place(array, 0, true, index...)) arrays::write(at, 0, value);
}
template <class... Indices> inline void put_vec(const Vec &value, PyObject *array, Indices... index) {
    arrays::write_vec(arrays::place(array, 1, true, index...), value);
}
template <class... Indices> inline void put_mat(const Mat &value, PyObject *array, Indices... index) {
    arrays::write_mat(arrays::place(array, 2, true, index...), value);
}
template <class... Indices> inline void put_quat(const Quat &value, PyObject *array, Indices... index) {
    arrays::write_quat(arrays::place(array, 1, true, index...), value);
}
inline void put_three(const Vec &value, PyObject *array, Py_ssize_t row, Py_ssize_t first) {
    put(value.x, array, row, first), put(value.y, array, row, first + 1), put(value.z, array, row, first + 2);
}
