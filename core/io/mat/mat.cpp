// The features become the columns x1, x2, ... and the targets y1, y2, ...
// docs/guides/input.md has the layouts.

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <map>
#include <set>

#include "core/io/formats.hpp"
#include "core/io/mat/mat_arrays.hpp"
#include "core/support/limits.hpp"
#include "core/support/phrases.hpp"

namespace mdcbench {
namespace {

class MatLayout {
public:
    explicit MatLayout(const std::filesystem::path& path) : file_(path.string()) {
        respell(read_mat_arrays(path));
    }

    [[nodiscard]] std::unique_ptr<TableReader> open() {
        facts_.encoded = arrays_.contains("data.norm");
        const MatArray* x = find({"data.norm", "data", "X", "features", "data.orig"});
        Table table = x != nullptr ? table_of(*x, find({"target", "targets", "Y", "labels"})) : split_table();
        if (facts_.encoded) count_features();
        for (std::size_t fold = 0; arrays_.contains(fmt::format("idx_folds.{}.test", fold)); ++fold) {
            facts_.folds.push_back(stored_fold(fold, table.rows));
        }
        return std::make_unique<MemoryTableReader>(std::move(table), file_, std::move(facts_));
    }

private:
    [[noreturn]] void fail(std::string cause, std::string cure) const {
        throw InputError({.file = file_, .cause = std::move(cause), .cure = std::move(cure)});
    }

    /// Files the arrays under the known spellings. To MATLAB, Y and y are two variables: the known spelling
    /// wins.
    void respell(MatArrays arrays) {
        const auto variable_of = [](const std::string& path) { return path.substr(0, path.find('.')); };
        std::map<std::string_view, std::set<std::string>> spellings;
        for (const auto& entry : arrays)
            spellings[known_spelling(variable_of(entry.first))].insert(variable_of(entry.first));
        for (const auto& [known, found] : spellings) {
            if (found.size() == 1) continue;
            const std::string both =
                "the file has the variables " + some_names(std::vector(found.begin(), found.end()));
            if (!found.contains(std::string(known)))
                fail(both, "rename the one to use to " + std::string(known));
            facts_.warnings.push_back({.kind = "unread_variable",
                                       .text = both + ", of which only " + in_quotes(known) + " is read"});
        }
        while (!arrays.empty()) {
            auto entry = arrays.extract(arrays.begin());
            const std::string variable = variable_of(entry.key());
            const std::string_view known = known_spelling(variable);
            entry.key().replace(0, variable.size(), known);
            if (variable == known || spellings[known].size() == 1) arrays_.insert(std::move(entry));
        }
    }

    [[nodiscard]] const MatArray* find(std::initializer_list<std::string> names) const {
        for (const std::string& name : names) {
            if (const auto found = arrays_.find(name); found != arrays_.end()) return &found->second;
        }
        return nullptr;
    }

    /// The columns of `array`, named PREFIX1, PREFIX2, ...; its rows if `transposed`.
    [[nodiscard]] std::vector<Column> columns_of(const MatArray& array, char prefix, bool transposed) const {
        if ((transposed ? array.rows : array.cols) > max_columns) {
            fail(fmt::format("an array has more columns than the limit of {}", max_columns), "use fewer");
        }
        std::vector<Column> columns(transposed ? array.rows : array.cols, Column{.sparse = array.sparse()});
        for (std::size_t j = 0; j < columns.size(); ++j) columns[j].name = fmt::format("{}{}", prefix, j + 1);
        std::size_t j = 0;
        for (std::size_t e = 0; e < array.values.size(); ++e) {
            while (e >= (array.sparse() ? array.starts[j + 1] : (j + 1) * array.rows)) ++j;
            const std::size_t i = array.sparse() ? array.entry_rows[e] : e - j * array.rows;
            Column& column = columns[transposed ? i : j];
            const double value = array.values[e];
            if (std::isinf(value))
                fail(column.name + " has an infinite value", "write NaN for a missing value");
            if (column.sparse) column.rows.push_back(static_cast<std::uint32_t>(transposed ? j : i));
            column.values.push_back(is_missing(value) ? missing_value : value + 0.0);
        }
        return columns;
    }

    [[nodiscard]] Table table_of(const MatArray& x, const MatArray* y) {
        Table table{.rows = x.rows, .columns = columns_of(x, 'x', false)};
        if (y == nullptr) return table;
        if (y->rows != x.rows && y->cols != x.rows) {
            fail(fmt::format("the features have {} rows, but the targets are {} by {}", x.rows, y->rows,
                             y->cols),
                 "store a row of features per example");
        }
        facts_.targets.clear();
        for (Column& column : columns_of(*y, 'y', y->rows != x.rows)) {
            facts_.targets.push_back(table.columns.size());
            table.columns.push_back(std::move(column));
        }
        return table;
    }

    /// The layout of multi-label packages for MATLAB, with a training and a test part.
    [[nodiscard]] Table split_table() {
        const MatArray* train = find({"train_data"});
        if (train == nullptr) {
            fail("this MAT file has no matrix of features under a known name",
                 "save them as data.norm, data, X or train_data, and the classes as target, Y or "
                 "train_target");
        }
        Table table = table_of(*train, find({"train_target"}));
        const MatArray* test = find({"test_data"});
        if (test == nullptr) return table;
        const Table more = table_of(*test, find({"test_target"}));
        if (more.names() != table.names())
            fail("the training and test parts differ in their columns", "give both the same");
        facts_.folds.push_back(holdout_split(table.rows, more.rows));
        append_rows(table, more);
        return table;
    }

    void count_features() {
        const auto count = [&](const std::string& kind) {
            const MatArray* columns = find({"data_type." + kind});
            return columns != nullptr ? columns->values.size() : 0;
        };
        const FeatureCounts counts{count("c"), count("b") + count("d_w_o") + count("d_wo_o")};
        if (counts.numeric + counts.nominal > 0) facts_.feature_counts = counts;
    }

    [[nodiscard]] Split stored_fold(std::size_t fold, std::size_t rows) const {
        std::vector<bool> taken(rows);
        const auto part = [&](std::string_view side) {
            const std::string name = fmt::format("idx_folds{{{}}}.{}", fold + 1, side);
            const MatArray* numbers = find({fmt::format("idx_folds.{}.{}", fold, side)});
            if (numbers == nullptr || numbers->values.empty())
                fail(name + " lists no rows", "correct the folds or remove them");
            std::vector<std::size_t> listed;
            for (const double number : numbers->values) {
                const bool exists =
                    number >= 1 && number <= static_cast<double>(rows) && number == std::floor(number);
                if (!exists || taken[static_cast<std::size_t>(number) - 1]) {
                    fail(fmt::format("{} lists row {}, which {}", name, number,
                                     exists ? "the fold already has" : "does not exist"),
                         "list each row once, counting from 1");
                }
                taken[listed.emplace_back(static_cast<std::size_t>(number) - 1)] = true;
            }
            std::sort(listed.begin(), listed.end());
            return listed;
        };
        return {part("train"), part("test")};
    }

    std::string file_;
    MatArrays arrays_;
    FileFacts facts_;
};

bool is_mat(std::string_view head) {
    return head.starts_with("MATLAB 5.0 MAT-file") || head.starts_with("MATLAB 7.3 MAT-file");
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): FileFormat::open has this signature
std::unique_ptr<TableReader> open_mat(TextInput input, const TextFormat& /*format*/) {
    const std::filesystem::path path = input.file();
    if (!std::filesystem::is_regular_file(path) || !is_mat(file_source(path)())) {
        throw InputError({.file = path.string(),
                          .cause = "a MAT file cannot be read from a pipe or a compressed file",
                          .cure = "unpack it into a file of its own"});
    }
    return MatLayout(path).open();
}

}  // namespace

FileFormat mat_format() {
    return {"MAT", [](TextInput& input) { return is_mat(input.signature()); }, open_mat};
}

}  // namespace mdcbench
