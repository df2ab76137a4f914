// Dense and sparse ARFF as Weka reads it, but for relational attributes.

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/io/arff/arff_targets.hpp"
#include "core/io/csv/column_typing.hpp"
#include "core/io/formats.hpp"
#include "core/support/limits.hpp"
#include "core/support/numbers.hpp"
#include "core/support/phrases.hpp"
#include "core/support/text.hpp"
#include "core/table/dates.hpp"

namespace mdcbench {
namespace {

bool separates_tokens(char letter) {
    return static_cast<unsigned char>(letter) <= ' ' || letter == ',';
}

bool ends_arff_word(char letter) {
    return separates_tokens(letter) || letter == '{' || letter == '}' || letter == '%';
}

/// Splits an ARFF file into tokens, line by line. As in Weka, commas and blanks both only separate.
class ArffTokens {
public:
    enum class Kind { word, quoted, open, close, line_end };

    explicit ArffTokens(TextInput input) : input_(std::move(input)) { input_.release(); }

    /// Moves to the first token of the next line that has one. False at the end of the file.
    [[nodiscard]] bool next_line();
    /// Moves to the next token of this line.
    Kind advance();

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] bool at_value() const { return kind_ == Kind::word || kind_ == Kind::quoted; }
    /// The token without its quotes and escapes.
    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] const TextInput& input() const { return input_; }

private:
    void take_quoted();

    TextInput input_;
    std::string_view rest_;
    Kind kind_ = Kind::line_end;
    std::string text_;
};

bool ArffTokens::next_line() {
    while (const auto line = input_.next()) {
        rest_ = *line;
        if (advance() != Kind::line_end) return true;
    }
    rest_ = {};
    return false;
}

ArffTokens::Kind ArffTokens::advance() {
    while (!rest_.empty() && separates_tokens(rest_.front())) rest_.remove_prefix(1);
    text_.clear();
    if (rest_.empty() || rest_.front() == '%') return kind_ = Kind::line_end;
    if (take_symbol(rest_, "{")) return kind_ = Kind::open;
    if (take_symbol(rest_, "}")) return kind_ = Kind::close;
    if (rest_.front() == '\'' || rest_.front() == '"') {
        take_quoted();
        return kind_ = Kind::quoted;
    }
    std::size_t length = 0;
    while (length < rest_.size() && !ends_arff_word(rest_[length])) ++length;
    text_ = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return kind_ = Kind::word;
}

void ArffTokens::take_quoted() {
    for (std::size_t i = 1; i < rest_.size(); ++i) {
        char letter = rest_[i];
        if (letter == rest_.front()) {
            rest_.remove_prefix(i + 1);
            return;
        }
        if (letter == '\\' && i + 1 < rest_.size()) {
            letter = rest_[++i];
            letter = letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : letter;
        }
        text_ += letter;
    }
    throw input_.error("a quote is not closed on this line", "close it, and write a quote inside it as \\'");
}

using Token = ArffTokens::Kind;

struct Attribute {
    Column column;  ///< with the cells of one batch; a string attribute is nominal and not declared
    std::unordered_map<std::string, std::size_t> places;
    std::string date_pattern;
};

class ArffReader final : public TableReader {
public:
    explicit ArffReader(TextInput input) : TableReader(input.file()), tokens_(std::move(input)) {
        facts_.declares_kinds = true;
        facts_.label_files = mulan_paths(file());
        read_header();
    }

    [[nodiscard]] std::vector<std::size_t> marked_targets() const override {
        return meka_targets(relation_, attributes_.size());
    }

    [[nodiscard]] Warnings warnings() const override { return tokens_.input().warnings(); }

private:
    [[noreturn]] void fail(std::string cause, std::string cure) const {
        throw tokens_.input().error(std::move(cause), std::move(cure));
    }

    void read_header() {
        std::unordered_set<std::string> names;
        while (tokens_.next_line()) {
            const std::string keyword = lower_case(tokens_.text());
            if (keyword == "@data") {
                if (attributes_.empty())
                    fail("no attribute is declared before @data", "add @attribute lines");
                row_follows_keyword_ = tokens_.advance() != Token::line_end;
                return;
            }
            if (keyword == "@relation") {
                while (tokens_.advance() != Token::line_end) relation_.append(tokens_.text()).push_back(' ');
                continue;
            }
            if (keyword != "@attribute") {
                fail("expected @attribute or @data, not " + in_quotes(tokens_.text()),
                     "start a comment with %");
            }
            if (attributes_.size() == max_columns) {
                fail(fmt::format("there are more attributes than the limit of {}", max_columns), "use fewer");
            }
            const std::string& name = attributes_.emplace_back(read_attribute()).column.name;
            if (!names.insert(name).second)
                fail("attribute " + in_quotes(name) + " is declared twice", "rename one");
            facts_.names.push_back(name);
        }
        fail("the header ends without @data", "check whether the file was cut short");
    }

    Attribute read_attribute() {
        tokens_.advance();
        if (!tokens_.at_value()) fail("@attribute needs a name", "write @attribute NAME TYPE");
        Attribute attribute{.column = {.name = tokens_.text()}};
        const bool listed = tokens_.advance() == Token::open;
        const std::string type = lower_case(tokens_.text());
        if (listed) {
            read_declared_values(attribute);
        } else if (type == "string") {
            attribute.column.kind = ColumnKind::nominal;
            attribute.column.categories = {""};  // what a sparse row omits
        } else if (type == "date") {
            attribute.column.kind = ColumnKind::date;
            attribute.date_pattern =
                tokens_.advance() == Token::line_end ? "yyyy-MM-dd'T'HH:mm:ss" : tokens_.text();
        } else if (type == "relational") {
            fail("attribute " + in_quotes(attribute.column.name) + " is relational, which is not supported",
                 "flatten it into ordinary attributes");
        } else if (type != "numeric" && type != "real" && type != "integer") {
            fail(fmt::format("attribute {} has the unknown type {}", in_quotes(attribute.column.name),
                             in_quotes(type)),
                 "use numeric, string, date or {a,b,...}, and put a name with blanks in quotes");
        }
        return attribute;
    }

    void read_declared_values(Attribute& attribute) {
        Column& column = attribute.column;
        column.kind = ColumnKind::nominal;
        column.declared = true;
        for (tokens_.advance(); tokens_.at_value(); tokens_.advance()) {
            if (!attribute.places.emplace(tokens_.text(), column.categories.size()).second) {
                fail(fmt::format("{} is declared twice for {}", in_quotes(tokens_.text()),
                                 in_quotes(column.name)),
                     "remove one, and put a value with blanks in quotes");
            }
            column.categories.push_back(tokens_.text());
        }
        if (tokens_.kind() != Token::close || column.categories.empty()) {
            fail("the values of " + in_quotes(column.name) + " are not a list {a,b,...} on one line",
                 "close the list, and put a value with braces or % in quotes");
        }
    }

    /// The current token as a cell of attribute j. A new string joins the attribute's categories.
    double read_value(std::size_t j) {
        Attribute& attribute = attributes_[j];
        Column& column = attribute.column;
        if (!tokens_.at_value()) {
            fail("the row has no value for " + in_quotes(column.name),
                 "write ? for a missing value, or check whether the file was cut short");
        }
        const std::string& text = tokens_.text();
        if (tokens_.kind() == Token::word && text == "?") return missing_value;
        if (column.kind == ColumnKind::nominal) return read_category(attribute);
        const bool date = column.kind == ColumnKind::date;
        if (const auto value = date ? patterned_date(text, attribute.date_pattern) : plain_number(text))
            return *value;
        if (text == "NaN") return missing_value;
        fail(fmt::format("{} is not {}, as {} needs", in_quotes(text),
                         date ? "a date like " + in_quotes(attribute.date_pattern) : "a number",
                         in_quotes(column.name)),
             "correct it, or write ? for a missing value");
    }

    double read_category(Attribute& attribute) {
        const std::string& text = tokens_.text();
        if (const auto found = attribute.places.find(text); found != attribute.places.end()) {
            return static_cast<double>(found->second);
        }
        if (attribute.column.declared) {
            fail(fmt::format("{} is not declared for {}", in_quotes(text), in_quotes(attribute.column.name)),
                 "add it to the @attribute line or correct this row");
        }
        if (text.empty()) return 0;
        stored_bytes_ += text.size() + 2 * sizeof(std::string);
        attribute.places.emplace(text, attribute.column.categories.size());
        attribute.column.categories.push_back(text);
        return static_cast<double>(attribute.column.categories.size() - 1);
    }

    void store(std::size_t j, std::size_t row) {
        const double value = read_value(j);
        Column& column = attributes_[j].column;
        if (column.sparse && value == 0) return;
        if (column.sparse) {
            column.rows.push_back(static_cast<std::uint32_t>(row));
        } else {
            column.values.resize(row);  // zeros for the sparse rows since the last value
        }
        column.values.push_back(value);
        stored_bytes_ += sizeof(double);
    }

    void read_sparse_row(std::size_t row) {
        double least = 0;
        while (tokens_.advance() != Token::close) {
            const double index = plain_number(tokens_.text()).value_or(-1);
            if (index < least || index >= static_cast<double>(attributes_.size()) ||
                index != std::floor(index)) {
                fail(fmt::format("expected }} or an attribute number from {} to {}, not {}", least,
                                 attributes_.size() - 1, in_quotes(tokens_.text())),
                     "write a sparse row as {index value, ...} with ascending indices");
            }
            tokens_.advance();
            store(static_cast<std::size_t>(index), row);
            least = index + 1;
        }
        tokens_.advance();
    }

    /// Returns the row's weight, if it has one.
    std::optional<double> read_row(std::size_t row) {
        if (tokens_.kind() == Token::open) {
            read_sparse_row(row);
        } else {
            for (std::size_t j = 0; j < attributes_.size(); ++j, tokens_.advance()) store(j, row);
        }
        if (tokens_.kind() == Token::line_end) return std::nullopt;
        if (tokens_.kind() != Token::open) {
            fail(fmt::format("the row has more values than the {} attributes", attributes_.size()),
                 "put a value with blanks or commas in quotes");
        }
        const double weight =
            tokens_.advance() == Token::word ? plain_number(tokens_.text()).value_or(-1) : -1;
        if (weight < 0 || tokens_.advance() != Token::close || tokens_.advance() != Token::line_end)
            fail("the row's weight is not a number of 0 or more",
                 "end the row with a weight such as {2.5}, or with none");
        return weight;
    }

    Batch do_read(std::span<const ColumnRequest> requests, std::size_t most) override {
        stored_bytes_ = 0;
        Batch batch;
        std::size_t first_line = 0;
        std::size_t& rows = batch.table.rows;
        while (rows < most && (std::exchange(row_follows_keyword_, false) || tokens_.next_line())) {
            if (rows == 0) {
                first_line = tokens_.input().line();
                for (Attribute& attribute : attributes_)
                    attribute.column.sparse = tokens_.kind() == Token::open;
            }
            if (const std::optional<double> weight = read_row(rows++)) {
                batch.weights.resize(rows, 1);
                batch.weights.back() = *weight;
            }
            const std::size_t dense_bytes =
                attributes_.front().column.sparse ? 0 : rows * attributes_.size() * sizeof(double);
            check_table_size(file(), rows, static_cast<double>(std::max(stored_bytes_, dense_bytes)));
        }
        if (!batch.weights.empty()) batch.weights.resize(rows, 1);
        for (const ColumnRequest& request : requests) {
            Column& column = batch.table.columns.emplace_back(attributes_[request.index].column);
            if (!column.sparse) column.values.resize(rows);
            typer_.retype(column, rows, request, first_line);
        }
        for (Attribute& attribute : attributes_) forget_cells(attribute);
        return batch;
    }

    static void forget_cells(Attribute& attribute) {
        attribute.column.rows = std::vector<std::uint32_t>();
        attribute.column.values = std::vector<double>();
        if (attribute.column.declared || attribute.column.categories.empty()) return;
        attribute.column.categories.resize(1);
        attribute.places.clear();
    }

    ArffTokens tokens_;
    ColumnTyper typer_{{}, ','};  // for string attributes
    std::string relation_;
    std::vector<Attribute> attributes_;
    std::size_t stored_bytes_ = 0;
    bool row_follows_keyword_ = false;  // on the line of @data
};

/// Whether the first line that is no comment starts an ARFF header.
bool is_arff(TextInput& input) {
    std::string start;
    while (const auto line = input.next()) {
        start = lower_case(trim(*line).substr(0, 10));
        if (!start.empty() && start.front() != '%') break;
    }
    return start.starts_with("@relation") || start == "@attribute";
}

std::unique_ptr<TableReader> open_arff(TextInput input, const TextFormat& /*format*/) {
    return std::make_unique<ArffReader>(std::move(input));
}

}  // namespace

FileFormat arff_format() {
    return {"ARFF", is_arff, open_arff};
}

}  // namespace mdcbench
