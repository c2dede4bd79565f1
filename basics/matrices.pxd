from .vectors cimport *

cdef Mat diagonal(Vec entries) noexcept
cdef Mat outer(Vec first, Vec second) noexcept
cdef Mat transposed(Mat matrix) noexcept
cdef Mat plus(Mat first, Mat second) noexcept
cdef Mat scaled(Mat matrix, double factor) noexcept
cdef Mat widened(Mat covariance, double variance) noexcept
cdef double trace(Mat matrix) noexcept
cdef double determinant(Mat matrix) noexcept
cdef Mat inverted(Mat covariance)
