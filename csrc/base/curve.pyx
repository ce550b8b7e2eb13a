"""A value over time: straight between its points, and held beyond them."""

from libc.limits cimport INT_MAX
from libc.math cimport INFINITY, NAN

from base.reader cimport read_int, read_number, read_numbers, require, skip_nan
from base.rows cimport clamp


cdef Py_ssize_t locate(
    const double* times, Py_ssize_t count, double time, Py_ssize_t near
) noexcept nogil:
    """The last of `times` that isn't after `time`, or the first. It is quick beside `near`."""
    cdef Py_ssize_t low = near, high = near + 1, step = 1, middle
    while low and times[low] > time:
        low, high, step = max(low - step, 0), low, 2 * step
    while high < count and times[high] <= time:
        low, high, step = high, min(high + step, count), 2 * step
    while high - low > 1:
        middle = (low + high) // 2
        if times[middle] <= time:
            low = middle
        else:
            high = middle
    return low


cdef double curve_at(
    const Curve* self, double seconds, bint gaps, Py_ssize_t* cursor
) noexcept nogil:
    """`cursor` is the caller's own, and starts at 0."""
    cdef Py_ssize_t i = locate(self.times, self.count, seconds, cursor[0])
    cursor[0] = i
    if i + 1 == self.count or seconds <= self.times[i]:
        return self.values[i]
    cdef double share = (seconds - self.times[i]) / (self.times[i + 1] - self.times[i])
    return blend(self.values[i], self.values[i + 1], clamp(share, 0, 1), gaps)


cdef double curve_flat_until(const Curve* self, double seconds, Py_ssize_t* cursor) noexcept nogil:
    """A time up to which the value stays what it is at `seconds`."""
    cdef Py_ssize_t i = locate(self.times, self.count, seconds, cursor[0])
    if seconds < self.times[i]:
        return self.times[i]
    if i + 1 == self.count:
        return INFINITY
    return self.times[i + 1] if self.values[i] == self.values[i + 1] else seconds


cdef double read_parameter(Reader* reader, double low, double high, Curve* curve) noexcept nogil:
    """A number, or NaN and then the `curve` that it stands for."""
    cdef Py_ssize_t i
    if not skip_nan(reader):
        return read_number(reader, low, high)
    curve.count = read_int(reader, 1, INT_MAX)
    curve.times = read_numbers(reader, curve.count, MOST_CURVE_SECONDS)
    curve.values = read_numbers(reader, curve.count, INFINITY)
    for i in range(0 if reader.status else curve.count):
        require(reader, low <= curve.values[i] <= high)
        require(reader, not i or curve.times[i - 1] <= curve.times[i])
    return NAN
