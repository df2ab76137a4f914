#include "core/io/mat/mat_arrays.hpp"

#include <matio.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "core/io/mat/sandbox.hpp"
#include "core/support/limits.hpp"
#include "core/support/text.hpp"
#include "core/support/text_input.hpp"
#include "mdcbench/archive.hpp"

namespace mdcbench {
namespace {

/// The variables that the layouts use, as the manual spells them.
constexpr auto known_variables =
    std::to_array<std::string_view>({"data", "X", "features", "target", "targets", "Y", "labels", "data_type",
                                     "idx_folds", "train_data", "train_target", "test_data", "test_target"});

void require_sound(bool condition) {
    if (!condition) throw std::runtime_error("a MAT variable is damaged");
}

template <typename T>
std::vector<double> widened(const void* data, std::size_t count) {
    const T* first = static_cast<const T*>(data);
    return std::vector<double>(first, first + count);
}

std::vector<double> mat_numbers(const void* data, matio_types type, std::size_t count) {
    if (count == 0) return {};
    static const std::map<matio_types, decltype(&widened<double>)> readers{
        {MAT_T_DOUBLE, widened<double>},      {MAT_T_SINGLE, widened<float>},
        {MAT_T_INT8, widened<std::int8_t>},   {MAT_T_UINT8, widened<std::uint8_t>},
        {MAT_T_INT16, widened<std::int16_t>}, {MAT_T_UINT16, widened<std::uint16_t>},
        {MAT_T_INT32, widened<std::int32_t>}, {MAT_T_UINT32, widened<std::uint32_t>},
        {MAT_T_INT64, widened<std::int64_t>}, {MAT_T_UINT64, widened<std::uint64_t>}};
    require_sound(data != nullptr && readers.contains(type));
    return readers.at(type)(data, count);
}

void write_mat_array(const matvar_t& variable, const std::string& name, ArchiveWriter& archive) {
    MatArray array{.rows = variable.dims[0], .cols = variable.dims[1]};
    if (variable.class_type == MAT_C_SPARSE) {
        const auto* sparse = static_cast<const mat_sparse_t*>(variable.data);
        require_sound(sparse != nullptr && sparse->njc == array.cols + 1);
        array.starts.assign(sparse->jc, sparse->jc + sparse->njc);
        const std::size_t count = array.starts.back();
        require_sound(count <= sparse->nir && count <= sparse->ndata);
        array.entry_rows.assign(sparse->ir, sparse->ir + count);
        array.values = mat_numbers(sparse->data, variable.data_type, count);
    } else {
        require_sound(array.rows * array.cols * Mat_SizeOf(variable.data_type) <= variable.nbytes);
        array.values = mat_numbers(variable.data, variable.data_type, array.rows * array.cols);
    }
    archive.write_text(name);
    archive.write_size(array.rows);
    archive.write_size(array.cols);
    archive.write_vector(array.starts);
    archive.write_vector(array.entry_rows);
    archive.write_vector(array.values);
}

void write_mat_variable(matvar_t* variable, const std::string& name, std::size_t depth,
                        ArchiveWriter& archive) {
    constexpr std::size_t deepest = 3;
    if (variable == nullptr || variable->rank != 2 || variable->isComplex != 0 || depth > deepest) return;
    const std::size_t count = variable->dims[0] * variable->dims[1];
    const auto element = [&](std::size_t i) { return name + "." + std::to_string(i); };
    if (variable->class_type == MAT_C_CELL) {
        for (std::size_t i = 0; i < count; ++i) {
            write_mat_variable(Mat_VarGetCell(variable, static_cast<int>(i)), element(i), depth + 1, archive);
        }
    } else if (variable->class_type == MAT_C_STRUCT) {
        const std::size_t fields = Mat_VarGetNumberOfFields(variable);
        for (std::size_t e = 0; e < count * fields; ++e) {
            const std::string field = lower_case(Mat_VarGetStructFieldnames(variable)[e % fields]);
            write_mat_variable(Mat_VarGetStructFieldByIndex(variable, e % fields, e / fields),
                               (count > 1 ? element(e / fields) : name) + "." + field, depth + 1, archive);
        }
    } else if (variable->class_type >= MAT_C_SPARSE && variable->class_type <= MAT_C_UINT64) {
        write_mat_array(*variable, name, archive);
    }
}

/// matio 1.5.23 loses the last letter of the class names that Python's hdf5storage writes, and then has no
/// class. HDF5 converts any number to a double, and fails on anything else.
void assume_doubles(matvar_t& variable) {
    if (variable.class_type != MAT_C_EMPTY) return;
    variable.class_type = MAT_C_DOUBLE;
    variable.data_type = MAT_T_DOUBLE;
    variable.data_size = sizeof(double);
}

/// Runs in the child process, which ends at matio's first complaint.
std::string mat_file_as_archive(const std::filesystem::path& path) {
    Mat_LogInitFunc("mdcbench", [](int level, auto* /*message: const in some releases*/) {
        if (level == MATIO_LOG_LEVEL_ERROR || level == MATIO_LOG_LEVEL_CRITICAL) std::_Exit(1);
    });
    const std::unique_ptr<mat_t, int (*)(mat_t*)> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
    require_sound(file != nullptr);
    ArchiveWriter archive;
    using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;
    const bool hdf5 = Mat_GetVersion(file.get()) == MAT_FT_MAT73;
    while (const Variable variable{hdf5 ? Mat_VarReadNextInfo(file.get()) : Mat_VarReadNext(file.get()),
                                   Mat_VarFree}) {
        if (variable->name == nullptr || known_spelling(variable->name).empty()) continue;
        if (hdf5) {
            assume_doubles(*variable);
            require_sound(Mat_VarReadDataAll(file.get(), variable.get()) == 0);
        }
        write_mat_variable(variable.get(), variable->name, 0, archive);
    }
    return archive.bytes();
}

std::string decoded_mat(const std::filesystem::path& path) {
    std::string bytes = read_data_file(path);
    if (bytes.size() < mat_header_bytes) throw damaged_mat(path.string());
    const bool hdf5 = bytes[mat_header_bytes - 3] == 2 || bytes[mat_header_bytes - 4] == 2;
    const bool from_python = hdf5 && bytes.substr(0, mat_header_bytes).find("Python") != std::string::npos;
    // The most memory that an undamaged file of this size can need.
    constexpr double best_packing = 1032;  // deflate's limit
    constexpr double growth = 48;          // a stored byte becomes a double, in several copies
    constexpr double libraries = 256e6;
    const MatExcerpt excerpt = hdf5 ? MatExcerpt() : checked_v5_excerpt(bytes, path.string());
    const double allowance = libraries + (hdf5 ? 4 * best_packing * static_cast<double>(bytes.size())
                                               : growth * static_cast<double>(excerpt.unpacked_size));
    std::string().swap(bytes);
    // matio opens only paths, so an excerpt is the child's standard input.
    const std::filesystem::path source = hdf5 ? path : "/proc/self/fd/0";
    const Sandbox sandbox{excerpt.bytes, std::min(allowance, memory_limit())};
    const std::optional<std::filesystem::path> program = program_beside_library();
    std::optional<std::string> archive =
        program ? sandbox.run_program({*program, decode_mat_option, source, std::to_string(sandbox.bytes)})
                : sandbox.run([&] { return mat_file_as_archive(source); });
    if (archive) return std::move(*archive);
    if (!from_python) throw damaged_mat(path.string());
    throw InputError(
        {.file = path.string(),
         .cause = "this v7.3 file from Python's hdf5storage is damaged, or has structs or cells, which "
                  "the matio library here cannot read from it",
         .cure = "save it with scipy.io.savemat, or with plain matrices only"});
}

bool is_sound(const MatArray& array) {
    if (array.rows > max_rows || array.cols > max_rows) return false;
    if (!array.sparse()) return array.values.size() == array.rows * array.cols;
    if (array.starts.size() != array.cols + 1 || array.starts.front() != 0 ||
        array.starts.back() != array.values.size() || array.entry_rows.size() != array.values.size() ||
        !std::is_sorted(array.starts.begin(), array.starts.end())) {
        return false;
    }
    for (std::size_t j = 0; j < array.cols; ++j) {
        for (std::size_t e = array.starts[j]; e < array.starts[j + 1]; ++e) {
            const std::size_t next = e + 1 < array.starts[j + 1] ? array.entry_rows[e + 1] : array.rows;
            if (array.entry_rows[e] >= next) return false;
        }
    }
    return true;
}

}  // namespace

std::string_view known_spelling(std::string_view name) {
    const auto* found = std::ranges::find(known_variables, lower_case(name), lower_case);
    return found == known_variables.end() ? std::string_view() : *found;
}

void decode_mat_for_parent(const std::filesystem::path& path, double bytes) {
    Sandbox::serve([&] { return mat_file_as_archive(path); }, bytes);
}

MatArrays read_mat_arrays(const std::filesystem::path& path) {
    const std::string bytes = decoded_mat(path);
    MatArrays arrays;
    for (ArchiveReader archive(bytes); !archive.at_end();) {
        MatArray& array = arrays[archive.read_text()];
        array = {archive.read_size(), archive.read_size(), archive.read_vector<std::size_t>(),
                 archive.read_vector<std::uint32_t>(), archive.read_vector<double>()};
        if (!is_sound(array)) throw damaged_mat(path.string());
    }
    return arrays;
}

}  // namespace mdcbench
