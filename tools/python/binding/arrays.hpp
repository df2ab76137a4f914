#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <pybind11/stl/filesystem.h>

#include <cstring>
#include <span>
#include <stdexcept>
#include <vector>

#include "mdcbench/features.hpp"

// Arrays pass as Python's buffers, so that the module does not depend on a version of NumPy.
namespace mdcbench::python {

namespace py = pybind11;

/// A flat copy that NumPy can wrap.
template <typename Number>
[[nodiscard]] py::object buffer_of(std::span<const Number> values) {
    const py::bytearray bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    return py::memoryview(bytes).attr("cast")(py::format_descriptor<Number>::format());
}

[[nodiscard]] inline py::list buffers_of(const std::vector<Matrix<double>>& matrices) {
    py::list buffers;
    for (const Matrix<double>& matrix : matrices) buffers.append(buffer_of<double>(matrix.values()));
    return buffers;
}

/// In the form that `matrix` in _worker.py takes.
[[nodiscard]] inline py::dict stored_form(const Features& x) {
    py::dict stored(py::arg("shape") = py::make_tuple(x.rows(), x.cols()));
    if (const SparseRows* sparse = x.sparse()) {
        stored["starts"] = buffer_of<std::size_t>(sparse->starts);
        stored["columns"] = buffer_of<std::uint32_t>(sparse->columns);
    }
    stored["values"] = buffer_of<double>(x.sparse() != nullptr ? x.sparse()->values : x.dense()->values());
    return stored;
}

template <typename Number>
[[nodiscard]] std::vector<Number> values_of(const py::buffer& buffer) {
    const py::buffer_info info = buffer.request();
    if (info.ndim != 1 || info.format != py::format_descriptor<Number>::format())
        throw std::invalid_argument("a flat array of the type " + py::format_descriptor<Number>::format() +
                                    " is needed");
    std::vector<Number> values(static_cast<std::size_t>(info.size));
    const char* next = static_cast<const char*>(info.ptr);
    for (Number& value : values) {
        std::memcpy(&value, next, sizeof value);
        next += info.strides[0];
    }
    return values;
}

}  // namespace mdcbench::python
