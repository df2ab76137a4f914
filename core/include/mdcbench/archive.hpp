#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "mdcbench/export.hpp"
#include "mdcbench/features.hpp"
#include "mdcbench/matrix.hpp"
#include "mdcbench/targets.hpp"

namespace mdcbench {

/// Writes a model's state as little-endian bytes that read back exactly on any machine.
/// The element type T of a vector or matrix is double, float, std::uint32_t or std::size_t.
class MDCBENCH_API ArchiveWriter {
public:
    void write_size(std::size_t value);
    void write_number(double value);
    void write_text(std::string_view text);
    template <typename T>
    void write_vector(const std::vector<T>& values);
    template <typename T>
    void write_matrix(const Matrix<T>& matrix);
    void write_features(const Features& x);
    void write_targets(const Targets& y);

    [[nodiscard]] const std::string& bytes() const { return bytes_; }
    /// Whether write_features was given a row, as it is by a model that keeps training rows.
    [[nodiscard]] bool has_rows() const { return has_rows_; }

private:
    friend class NeighbourIndex;

    std::string bytes_;
    bool has_rows_ = false;
    std::vector<std::shared_ptr<const void>> indexes_;  // written so far
};

/// Reads what ArchiveWriter wrote, in the same order. Damaged bytes give an InputError, and no
/// vector or matrix is larger than the bytes that remain.
class MDCBENCH_API ArchiveReader {
public:
    /// `bytes` must outlive the reader.
    explicit ArchiveReader(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] std::size_t read_size();
    /// A size that counts the items that follow, each at least one byte long.
    [[nodiscard]] std::size_t read_count();
    [[nodiscard]] double read_number();
    [[nodiscard]] std::string read_text();
    template <typename T>
    [[nodiscard]] std::vector<T> read_vector();
    template <typename T>
    [[nodiscard]] Matrix<T> read_matrix();
    [[nodiscard]] Features read_features();
    [[nodiscard]] Targets read_targets();

    /// The version of the method that wrote these bytes, so that Method::load can read its older layouts.
    /// It is 1 until whoever knows better sets it.
    [[nodiscard]] std::size_t version() const { return version_; }
    void set_version(std::size_t version) { version_ = version; }

    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    /// The bytes that have not been read yet.
    [[nodiscard]] std::string_view rest() const { return rest_; }

    /// Throws the InputError for a damaged model unless `condition` holds; `what` names the part.
    static void require(bool condition, std::string_view what);

private:
    friend class NeighbourIndex;

    std::string_view take(std::size_t count);
    std::string_view rest_;
    std::size_t version_ = 1;
    std::vector<std::shared_ptr<const void>> indexes_;  // read so far
};

}  // namespace mdcbench
