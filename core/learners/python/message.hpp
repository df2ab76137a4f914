#pragma once

#include <cstring>
#include <nlohmann/json.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "mdcbench/features.hpp"

namespace mdcbench {

/// What passes to Python and back: a line of JSON, and then the bytes of the arrays that it describes.
struct PythonMessage {
    nlohmann::json head = nlohmann::json::object();
    std::string arrays;

    /// Throws std::runtime_error if it reports an error.
    [[nodiscard]] static PythonMessage read(std::string_view bytes);
    [[nodiscard]] std::string bytes() const;

    /// Both append arrays, and return what stands for them in the head.
    template <typename Number>
    nlohmann::json add(std::span<const Number> values) {
        nlohmann::json entry{
            {"at", arrays.size()},
            {"count", values.size()},
            {"type", (std::is_integral_v<Number> ? "u" : "f") + std::to_string(sizeof(Number))}};
        arrays.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
        return entry;
    }
    nlohmann::json add(const Features& x);

    /// Takes the last array.
    template <typename Number>
    Matrix<Number> take(std::size_t rows, std::size_t columns) {
        Matrix<Number> matrix(rows, columns);
        const std::size_t size = matrix.values().size_bytes();
        if (size > arrays.size()) throw std::runtime_error("Python's answer is cut short");
        if (size > 0) std::memcpy(matrix.values().data(), arrays.data() + arrays.size() - size, size);
        arrays.erase(arrays.size() - size);
        return matrix;
    }
};

}  // namespace mdcbench
