#include "mdcbench/archive.hpp"

#include <bit>
#include <cstring>
#include <stdexcept>

#include "mdcbench/error.hpp"

namespace mdcbench {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8,
              "the archive copies numbers as a 64-bit little-endian machine holds them");

template <typename T>
void append(std::string& bytes, std::span<const T> values) {
    const std::size_t at = bytes.size();
    bytes.resize(at + values.size_bytes());
    if (!values.empty()) std::memcpy(&bytes[at], values.data(), values.size_bytes());
}

template <typename T>
T decode(std::string_view bytes) {
    T value{};
    std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
}

[[noreturn]] void fail(std::string_view what) {
    throw InputError({.cause = "the stored model is damaged (" + std::string(what) + ")",
                      .cure = "restore it from a copy or train it again"});
}

}  // namespace

void ArchiveWriter::write_size(std::size_t value) {
    append<std::size_t>(bytes_, {&value, 1});
}

void ArchiveWriter::write_number(double value) {
    append<double>(bytes_, {&value, 1});
}

void ArchiveWriter::write_text(std::string_view text) {
    write_size(text.size());
    bytes_ += text;
}

template <typename T>
void ArchiveWriter::write_vector(const std::vector<T>& values) {
    write_size(values.size());
    append<T>(bytes_, values);
}

template <typename T>
void ArchiveWriter::write_matrix(const Matrix<T>& matrix) {
    write_size(matrix.rows());
    write_size(matrix.cols());
    write_size(matrix.values().size());
    append<T>(bytes_, matrix.values());
}

void ArchiveWriter::write_features(const Features& x) {
    has_rows_ = has_rows_ || x.rows() > 0;
    const SparseRows* sparse = x.sparse();
    write_size(sparse != nullptr ? 1 : 0);
    if (sparse == nullptr) return write_matrix(*x.dense());
    write_size(sparse->cols);
    write_vector(sparse->starts);
    write_vector(sparse->columns);
    write_vector(sparse->values);
}

void ArchiveWriter::write_targets(const Targets& y) {
    write_matrix(y.classes());
    write_vector(y.class_counts());
    write_vector(y.positive());
}

void ArchiveReader::require(bool condition, std::string_view what) {
    if (!condition) fail(what);
}

std::string_view ArchiveReader::take(std::size_t count) {
    require(count <= rest_.size(), "it ends early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
}

std::size_t ArchiveReader::read_size() {
    return decode<std::size_t>(take(sizeof(std::size_t)));
}

std::size_t ArchiveReader::read_count() {
    const std::size_t count = read_size();
    require(count <= rest_.size(), "it ends early");
    return count;
}

double ArchiveReader::read_number() {
    return decode<double>(take(sizeof(double)));
}

std::string ArchiveReader::read_text() {
    return std::string(take(read_size()));
}

template <typename T>
std::vector<T> ArchiveReader::read_vector() {
    const std::string_view bytes = take(read_count() * sizeof(T));
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

template <typename T>
Matrix<T> ArchiveReader::read_matrix() {
    constexpr std::size_t largest_side = 0x7fffffff;  // so that rows * cols cannot overflow
    const std::size_t rows = read_size();
    const std::size_t cols = read_size();
    std::vector<T> values = read_vector<T>();
    require(rows <= largest_side && cols <= largest_side && rows * cols == values.size(), "a matrix's size");
    return Matrix<T>::from_values(rows, cols, std::move(values));
}

Features ArchiveReader::read_features() try {
    if (read_size() == 0) return Features(read_matrix<double>());
    return Features(SparseRows{read_size(), read_vector<std::size_t>(), read_vector<std::uint32_t>(),
                               read_vector<double>()});
} catch (const std::invalid_argument& error) {
    fail(error.what());
}

Targets ArchiveReader::read_targets() try {
    Matrix<ClassId> classes = read_matrix<ClassId>();
    std::vector<std::size_t> class_counts = read_vector<std::size_t>();
    return {std::move(classes), std::move(class_counts), read_vector<ClassId>()};
} catch (const std::invalid_argument& error) {
    fail(error.what());
}

#define MDCBENCH_ARCHIVE_ELEMENT(T)                                   \
    template void ArchiveWriter::write_vector(const std::vector<T>&); \
    template void ArchiveWriter::write_matrix(const Matrix<T>&);      \
    template std::vector<T> ArchiveReader::read_vector();             \
    template Matrix<T> ArchiveReader::read_matrix();
MDCBENCH_ARCHIVE_ELEMENT(double)
MDCBENCH_ARCHIVE_ELEMENT(float)
MDCBENCH_ARCHIVE_ELEMENT(std::uint32_t)
MDCBENCH_ARCHIVE_ELEMENT(std::size_t)

}  // namespace mdcbench
