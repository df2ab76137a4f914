#include "core/learners/trees/class_tree.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/learners/trees/node_table.hpp"
#include "core/learners/trees/rare_counts.hpp"
#include "core/numeric/sparse.hpp"
#include "core/support/lists.hpp"

namespace mdcbench {
namespace {

using Count = std::uint32_t;

/// A set of bins, so that a small node visits only those that its rows are in.
using BinSet = std::array<std::uint64_t, most_bins / 64>;

BinSet first_bins(std::size_t count) {
    BinSet set{};
    for (std::size_t word = 0; word < count / 64; ++word) set[word] = ~std::uint64_t{0};
    if (count % 64 != 0) set[count / 64] = (std::uint64_t{1} << (count % 64)) - 1;
    return set;
}

double times_its_log(std::int64_t count) {
    return count == 0 ? 0 : static_cast<double>(count) * std::log2(static_cast<double>(count));
}

/// That of each small count, which spares all but the largest nodes their logarithms.
std::span<const double> times_log_table() {
    static const std::vector<double> table = mapped(std::views::iota(0, 1 << 16), times_its_log);
    return table;
}

/// The least impurity is the greatest purity, which is a sum over both sides and all targets: of
/// sum_k count_k^2 / rows for Gini's index, and of sum_k count_k log2(count_k / rows) for entropy.
struct NodeSplit {
    double purity = 0;
    std::uint32_t feature = TreeNode::none;
    Bin low = 0;   // the highest bin with rows on the left
    Bin high = 0;  // the lowest on the right
};

/// Within a node the classes are numbered among those that it has. Most nodes have few, so the
/// loops over them are compiled for each small number `Fixed`; 0 stands for any number, and
/// `of_any_targets` for the classes of any number of targets, with either impurity.
class Grower {
public:
    Grower(const BinnedFeatures& x, const ClassLabels& labels, const ClassTreeOptions& options,
           Random& random, RowCopies copies)
        : x_(x),
          labels_(labels),
          copies_(copies),
          options_(options),
          random_(random),
          features_(all_row_ids(x.columns.size())),
          places_(options.rare == nullptr && std::ranges::any_of(x.columns, &BinnedColumn::listed) ? x.rows
                                                                                                   : 0),
          node_labels_(x.rows * labels.targets),
          class_rows_(labels.classes),
          renumbered_(labels.classes),
          histogram_(most_bins * (labels.classes + 1)),
          left_(labels.classes + 1) {
        if (options.rare != nullptr) rare_.emplace(*options.rare, labels, copies);
        if (options.impurity == Impurity::entropy) times_log_ = times_log_table();
    }

    GrownTree grow(std::span<RowId> all) {
        struct Pending {
            std::span<RowId> rows;
            std::uint32_t right_of = TreeNode::none;
            bool in_table = false;  // whether they are rows of table_, and not of x
        };
        GrownTree tree;
        std::vector<RowId> spare(all.size());
        std::vector<Pending> pending{{all}};
        while (!pending.empty()) {
            auto [rows, right_of, in_table] = pending.back();
            pending.pop_back();
            if (!in_table && deserves_table(rows.size())) {
                table_.fill(x_, *options_.by_rows, labels_, rows);
                rows = table_.rows;
                in_table = true;
            }
            columns_ = in_table ? table_.columns : x_.columns;
            node_ = static_cast<std::uint32_t>(tree.nodes.size());
            if (right_of != TreeNode::none) tree.nodes[right_of].link = node_;
            count_classes(rows, in_table ? table_.labels : labels_.of_row);
            const NodeSplit split = best_split();
            if (split.feature == TreeNode::none) {
                add_leaf(tree);
                continue;
            }
            const BinnedColumn& column = columns_[split.feature];
            tree.nodes.push_back(
                {.feature = split.feature, .last_left = column.midway(split.low, split.high)});
            tree.gains.push_back(static_cast<float>(std::max(0.0, split.purity - unsplit_purity())));
            const std::size_t left = column.partition(rows, split.low, spare);
            pending.push_back({rows.subspan(left), node_, in_table});
            pending.push_back({rows.first(left), TreeNode::none, in_table});
        }
        return tree;
    }

private:
    static constexpr std::size_t of_any_targets = 1;  // no node with one class is searched

    /// The last node that searched a row, and the row's class there, or with any targets its place in rows_.
    struct Place {
        std::uint32_t node = TreeNode::none;
        ClassId label = 0;
    };

    [[nodiscard]] bool deserves_table(std::size_t rows) const {
        constexpr std::size_t fewest = 64;
        return options_.by_rows != nullptr && rows >= fewest &&
               rows * x_.columns.size() <= NodeTable::most_cells;
    }

    [[nodiscard]] Count copies_of(RowId row) const { return copies_.empty() ? 1 : copies_[row]; }
    [[nodiscard]] std::span<const ClassId> labels_of(RowId row) const {
        return std::span(labels_.of_row).subspan(row * labels_.targets, labels_.targets);
    }

    void count_classes(std::span<const RowId> rows, std::span<const ClassId> labels) {
        constexpr std::size_t seldom_a_leaf = 32;
        rows_ = rows;
        labelled_ = !rare_ || rows.size() < seldom_a_leaf;
        if (labels_.targets > 1) {
            for (const RowId row : rows) {
                for (const ClassId label : labels_of(row)) class_rows_[label] += copies_of(row);
            }
        } else if (labelled_) {
            for (std::size_t i = 0; i < rows.size(); ++i) {
                node_labels_[i] = labels[rows[i]];
                class_rows_[node_labels_[i]] += copies_of(rows[i]);
            }
        } else {
            rare_->follow(rows);
            class_rows_ = rare_->of_classes();
        }
        present_.clear();
        totals_.clear();
        for (ClassId k = 0; k < labels_.classes; ++k) {
            if (class_rows_[k] == 0) continue;
            renumbered_[k] = static_cast<ClassId>(present_.size());
            present_.push_back(k);
            totals_.push_back(std::exchange(class_rows_[k], 0));
        }
        size_ = std::reduce(totals_.begin(), totals_.end()) / static_cast<Count>(labels_.targets);
    }

    [[nodiscard]] double unsplit_purity() const {
        double sum = 0;
        for (const double total : totals_)
            sum += total * (options_.impurity == Impurity::gini ? total : std::log2(total / size_));
        return options_.impurity == Impurity::gini ? sum / size_ : sum;
    }

    void add_leaf(GrownTree& tree) {
        entries_.clear();
        for (std::size_t k = 0; k < present_.size(); ++k) {
            entries_.push_back({present_[k], static_cast<float>(totals_[k]) / static_cast<float>(size_)});
        }
        tree.nodes.push_back({.link = tree.leaves.add(entries_)});
        tree.gains.push_back(0);
    }

    NodeSplit best_split() {
        if (present_.size() <= labels_.targets || size_ / 2 < options_.min_leaf) return {};
        if (labels_.targets > 1 || options_.impurity == Impurity::entropy) {
            constexpr double least_gain = 1e-6;
            choose_counters();
            list_counters_of_rows();
            return search<of_any_targets>({.purity = unsplit_purity() + least_gain * size_});
        }
        for (std::size_t i = 0; labelled_ && i < rows_.size() && present_.size() < labels_.classes; ++i)
            node_labels_[i] = renumbered_[node_labels_[i]];
        for (std::size_t i = 0; i < rows_.size() && !places_.empty(); ++i)
            places_[rows_[i]] = {node_, node_labels_[i]};
        if (rare_) rare_->follow(rows_);
        switch (present_.size()) {
            case 2:
                return search<2>();
            case 3:
                return search<3>();
            case 4:
                return search<4>();
            case 5:
                return search<5>();
            default:
                return search<0>();
        }
    }

    /// With any targets, a bin has these counters: one of all its rows; one of the rarer class of each target
    /// that has two in the node; and one of each class of the targets that have more. The rest follows.
    void choose_counters() {
        std::vector<std::size_t> counted;  // places in present_
        two_class_targets_ = mixed_targets_ = 0;
        for (std::size_t first = 0, last = 0; first < present_.size(); first = last) {
            for (Count rows = 0; rows < size_;) rows += totals_[last++];
            if (last - first > 1) ++mixed_targets_;
            if (last - first == 2) {
                counted.insert(counted.begin(), totals_[first] < totals_[first + 1] ? first : first + 1);
                ++two_class_targets_;
            }
            for (std::size_t k = first; last - first > 2 && k < last; ++k) counted.push_back(k);
        }
        for (const ClassId label : present_) renumbered_[label] = 0;
        counter_totals_.assign(1, size_);
        for (const std::size_t k : counted) {
            renumbered_[present_[k]] = static_cast<ClassId>(counter_totals_.size());
            counter_totals_.push_back(totals_[k]);
        }
    }

    void list_counters_of_rows() {
        label_starts_.assign(1, 0);
        std::size_t listed = 0;
        for (ClassId i = 0; i < rows_.size(); ++i) {
            for (const ClassId label : labels_of(rows_[i])) {
                node_labels_[listed] = renumbered_[label];
                listed += renumbered_[label] != 0 ? 1U : 0U;
            }
            label_starts_.push_back(listed);
            if (!places_.empty()) places_[rows_[i]] = {node_, i};
        }
    }

    /// The best split, if one is purer than `best`.
    template <std::size_t Fixed>
    NodeSplit search(NodeSplit best = {}) {
        bool varied = false;
        // Random cuts often leave too few rows on a side, and trying every feature for that would be slow.
        const std::size_t most = options_.random_cuts
                                     ? std::min(features_.size(), 2 * options_.features_per_split)
                                     : features_.size();
        for (std::size_t drawn = 0; drawn < most && (drawn < options_.features_per_split || !varied);
             ++drawn) {
            std::swap(features_[drawn], features_[drawn + random_.below(features_.size() - drawn)]);
            const BinnedColumn& column = x_.columns[features_[drawn]];
            if constexpr (Fixed == of_any_targets) {
                const BinSet bins = count_any_targets(column);
                varied |= bins != BinSet{} && scan<Fixed>(bins, features_[drawn], best);
            } else {
                if (options_.random_cuts && is_too_rare(column)) continue;
                const BinSet bins = count<Fixed>(features_[drawn]);
                if (bins == BinSet{}) continue;
                varied |= options_.random_cuts ? cut_at_random<Fixed>(bins, features_[drawn], best)
                                               : scan<Fixed>(bins, features_[drawn], best);
            }
        }
        return best;
    }

    [[nodiscard]] bool is_too_rare(const BinnedColumn& column) const {
        return column.listed && column.entries.size() < (copies_.empty() ? options_.min_leaf : 1);
    }

    /// Fills the histogram in the cheapest way, and gives the bins that may have rows. It gives none if all
    /// rows are in a rare feature's bin of 0.
    template <std::size_t Fixed>
    BinSet count(std::size_t feature) {
        const BinnedColumn& column = columns_[feature];
        if (!column.listed || (rare_ ? column.bins() : column.entries.size()) >= rows_.size())
            return count_rows<Fixed>(column);
        const std::size_t classes = Fixed != 0 ? Fixed : present_.size();
        Count* const cells = histogram_.data();
        if ((rare_ ? copy_rare_counts(feature, classes) : count_entries<Fixed>(column)) == 0) return {};
        Count* const zero = cells + column.zero * classes;
        std::copy_n(totals_.begin(), classes, zero);
        for (std::size_t bin = 0; bin < column.bins(); ++bin) {
            for (std::size_t k = 0; bin != column.zero && k < classes; ++k)
                zero[k] -= cells[bin * classes + k];
        }
        return first_bins(column.bins());
    }

    /// All but the bin of 0, from the counts of the rare features. Returns their sum.
    Count copy_rare_counts(std::size_t feature, std::size_t classes) {
        Count sum = 0;
        for (std::size_t bin = 0; bin < columns_[feature].bins(); ++bin) {
            if (bin == columns_[feature].zero) continue;
            const Count* const from = rare_->of(feature) + bin * labels_.classes;
            Count* const to = &histogram_[bin * classes];
            for (std::size_t k = 0; k < classes; ++k) sum += to[k] = from[present_[k]];
        }
        return sum;
    }

    template <std::size_t Fixed>
    BinSet count_rows(const BinnedColumn& column) {
        const std::size_t classes = Fixed != 0 ? Fixed : present_.size();
        Count* const cells = histogram_.data();
        for (std::size_t i = 0; !labelled_ && i < rows_.size(); ++i)
            node_labels_[i] = renumbered_[labels_.of_row[rows_[i]]];
        labelled_ = true;
        const ClassId* const label = node_labels_.data();
        if (copies_.empty() && rows_.size() >= column.bins()) {
            column.for_rows(rows_, [=](std::size_t i, Bin bin) { ++cells[bin * classes + label[i]]; });
            return first_bins(column.bins());
        }
        BinSet used{};
        const auto add = [=, &used](std::size_t i, Bin bin, Count copies) {
            cells[bin * classes + label[i]] += copies;
            used[bin / 64U] |= std::uint64_t{1} << (bin % 64U);
        };
        if (copies_.empty()) {
            column.for_rows(rows_, [=](std::size_t i, Bin bin) { add(i, bin, 1); });
        } else {
            column.for_rows(rows_, [&](std::size_t i, Bin bin) { add(i, bin, copies_[rows_[i]]); });
        }
        return used;
    }

    /// All but the bin of 0, from a rare feature's list. Returns how many of its rows are in the node.
    template <std::size_t Fixed>
    Count count_entries(const BinnedColumn& column) {
        const std::size_t classes = Fixed != 0 ? Fixed : present_.size();
        Count* const cells = histogram_.data();
        const std::uint32_t node = node_;
        Count found = 0;
        for (const BinnedColumn::Entry& entry : column.entries) {
            const Place place = places_[entry.row];
            const Count inside = place.node == node ? 1 : 0;
            cells[entry.bin * classes + std::size_t{place.label} * inside] +=
                copies_.empty() ? inside : inside * copies_[entry.row];
            found += inside;
        }
        return found;
    }

    /// `count` for any targets.
    BinSet count_any_targets(const BinnedColumn& column) {
        BinSet used{};
        const auto use = [&](Bin bin) {
            used[bin / 64U] |= std::uint64_t{1} << (bin % 64U);
            return &histogram_[bin * counter_totals_.size()];
        };
        const auto add = [&](std::size_t i, Count* cell, Count copies) {
            cell[0] += copies;
            for (std::size_t at = label_starts_[i]; at < label_starts_[i + 1]; ++at)
                cell[node_labels_[at]] += copies;
        };
        if (!column.listed) {
            column.for_rows(rows_, [&](std::size_t i, Bin bin) { add(i, use(bin), copies_of(rows_[i])); });
            return used;
        }
        const auto move_from_zero = [&](std::size_t i, Bin bin) {
            if (bin == column.zero) return;
            if (used == BinSet{}) std::ranges::copy(counter_totals_, use(column.zero));
            add(i, use(column.zero), -copies_of(rows_[i]));
            add(i, use(bin), copies_of(rows_[i]));
        };
        if (column.entries.size() >= rows_.size()) {
            column.for_rows(rows_, move_from_zero);
        } else {
            for (const auto [row, bin] : column.entries) {
                if (places_[row].node == node_) move_from_zero(places_[row].label, bin);
            }
        }
        return used;
    }

    /// Tries each border between two of `bins`, empties the histogram, and tells whether there was one.
    template <std::size_t Fixed>
    bool scan(const BinSet& bins, std::uint32_t feature, NodeSplit& best) {
        constexpr bool is_fixed = Fixed != 0 && Fixed != of_any_targets;
        const std::size_t classes = is_fixed ? Fixed : (Fixed == 0 ? totals_ : counter_totals_).size();
        std::array<std::int64_t, Fixed> in_registers{};
        std::int64_t* const left = is_fixed ? in_registers.data() : left_.data();
        std::fill_n(left, classes, 0);
        const std::int64_t rows = size_;
        const auto min_leaf = static_cast<std::int64_t>(options_.min_leaf);
        std::int64_t left_rows = 0;
        std::size_t previous = 0;
        bool varied = false;
        for (std::size_t word = 0; left_rows < rows; ++word) {
            for (std::uint64_t bits = bins[word]; bits != 0; bits &= bits - 1) {
                const std::size_t bin = 64 * word + static_cast<std::size_t>(std::countr_zero(bits));
                Count* const cell = &histogram_[bin * classes];
                const Count held =
                    Fixed == of_any_targets ? cell[0] : std::accumulate(cell, cell + classes, Count{0});
                if (held == 0) continue;
                varied = left_rows > 0;
                if (left_rows >= min_leaf && rows - left_rows >= min_leaf) {
                    const NodeSplit split{0, feature, static_cast<Bin>(previous), static_cast<Bin>(bin)};
                    Fixed == of_any_targets ? consider_any_targets(split, best)
                                            : consider({left, classes}, left_rows, split, best);
                }
                for (std::size_t k = 0; k < classes; ++k) left[k] += std::exchange(cell[k], 0);
                left_rows += held;
                previous = bin;
            }
        }
        return varied;
    }

    /// The same for one random border.
    template <std::size_t Fixed>
    bool cut_at_random(const BinSet& bins, std::uint32_t feature, NodeSplit& best) {
        const std::size_t classes = Fixed != 0 ? Fixed : present_.size();
        const BinnedColumn& column = x_.columns[feature];
        const auto cell = [&](std::size_t bin) {
            return std::span(histogram_).subspan(bin * classes, classes);
        };
        filled_.clear();
        for (std::size_t word = 0; 64 * word < column.bins(); ++word) {
            for (std::uint64_t bits = bins[word]; bits != 0; bits &= bits - 1) {
                const std::size_t bin = 64 * word + static_cast<std::size_t>(std::countr_zero(bits));
                if (std::reduce(cell(bin).begin(), cell(bin).end()) > 0)
                    filled_.push_back(static_cast<Bin>(bin));
            }
        }
        const bool varied = filled_.size() > 1;
        const Bin cut = varied ? column.border_along(filled_.front(), filled_.back(), random_.uniform()) : 0;
        std::fill_n(left_.begin(), classes, 0);
        for (const Bin bin : filled_) {
            for (std::size_t k = 0; k < classes; ++k)
                left_[k] += std::exchange(cell(bin)[k], 0) * (bin <= cut ? 1U : 0U);
        }
        const std::span<const std::int64_t> left = std::span(left_).first(classes);
        const std::int64_t left_rows = std::reduce(left.begin(), left.end());
        const std::int64_t fewer = std::min(left_rows, size_ - left_rows);
        if (std::cmp_less(fewer, options_.min_leaf)) return false;
        consider(left, left_rows, {0, feature, cut, static_cast<Bin>(cut + 1)}, best);
        return true;
    }

    /// Makes `split` the best if it is purer; only then does it cost a division.
    [[gnu::always_inline]] void consider(std::span<const std::int64_t> left, std::int64_t left_rows,
                                         const NodeSplit& split, NodeSplit& best) const {
        std::int64_t left_squares = 0;
        std::int64_t right_squares = 0;
        for (std::size_t k = 0; k < left.size(); ++k) {
            const std::int64_t right = totals_[k] - left[k];
            left_squares += left[k] * left[k];
            right_squares += right * right;
        }
        const auto on_left = static_cast<double>(left_rows);
        const auto on_right = static_cast<double>(size_ - left_rows);
        const double scaled =
            static_cast<double>(left_squares) * on_right + static_cast<double>(right_squares) * on_left;
        if (scaled > best.purity * (on_left * on_right)) {
            best = {scaled / (on_left * on_right), split.feature, split.low, split.high};
        }
    }

    /// The sums of term(count) over the classes of the mixed targets: for the rows in left_, and for the
    /// rest.
    template <typename Term>
    [[nodiscard]] auto sums_of_sides(Term term) const {
        const std::int64_t right_rows = size_ - left_[0];
        std::array<decltype(term(0)), 2> sums{};
        std::size_t k = 1;
        for (; k <= two_class_targets_; ++k) {
            const std::int64_t right = counter_totals_[k] - left_[k];
            sums[0] += term(left_[k]) + term(left_[0] - left_[k]);
            sums[1] += term(right) + term(right_rows - right);
        }
        for (; k < counter_totals_.size(); ++k) {
            sums[0] += term(left_[k]);
            sums[1] += term(counter_totals_[k] - left_[k]);
        }
        return sums;
    }

    [[nodiscard]] double gini_purity() const {
        const auto [left, right] = sums_of_sides([](std::int64_t count) { return count * count; });
        return static_cast<double>(left) / static_cast<double>(left_[0]) +
               static_cast<double>(right) / static_cast<double>(size_ - left_[0]) +
               static_cast<double>((labels_.targets - mixed_targets_) * size_);
    }

    template <typename TimesLog>
    [[nodiscard]] double entropy_purity(TimesLog times_log) const {
        const auto [left, right] = sums_of_sides(times_log);
        return left + right -
               static_cast<double>(mixed_targets_) * (times_log(left_[0]) + times_log(size_ - left_[0]));
    }

    void consider_any_targets(NodeSplit split, NodeSplit& best) const {
        const auto from_table = [table = times_log_.data()](std::int64_t count) { return table[count]; };
        split.purity = options_.impurity == Impurity::gini ? gini_purity()
                       : size_ < times_log_.size()         ? entropy_purity(from_table)
                                                           : entropy_purity(times_its_log);
        if (split.purity > best.purity) best = split;
    }

    const BinnedFeatures& x_;
    const ClassLabels& labels_;
    RowCopies copies_;
    const ClassTreeOptions& options_;
    Random& random_;
    std::vector<std::uint32_t> features_;  // a node's draws are moved to the front
    std::vector<Place> places_;            // empty if no list is counted
    std::optional<RareCounts> rare_;
    NodeTable table_;
    std::span<const double> times_log_;  // empty without entropy

    // The node at hand.
    std::uint32_t node_ = 0;
    std::span<const RowId> rows_;
    Count size_ = 0;  // its rows, with their copies
    std::span<const BinnedColumn> columns_;
    std::vector<ClassId> node_labels_;  // parallel to rows_
    bool labelled_ = false;             // whether it is filled; with rare_, a node may never need it
    std::vector<ClassId> present_;
    std::vector<Count> totals_;  // parallel to present_

    // The same with any targets: see choose_counters.
    std::vector<Count> counter_totals_;
    std::vector<std::size_t> label_starts_;  // where each row's counters start in node_labels_
    std::size_t mixed_targets_ = 0;          // those with more than one class in the node
    std::size_t two_class_targets_ = 0;

    // Work space. The counts are 0 between uses.
    std::vector<Count> class_rows_;
    std::vector<ClassId> renumbered_;
    std::vector<Count> histogram_;  // bins x the node's classes
    std::vector<std::int64_t> left_;
    std::vector<Bin> filled_;
    std::vector<LeafValue> entries_;
};

}  // namespace

GrownTree grow_class_tree(const BinnedFeatures& x, const ClassLabels& labels, std::vector<RowId> rows,
                          const ClassTreeOptions& options, Random& random, RowCopies copies) {
    return Grower(x, labels, options, random, copies).grow(rows);
}

}  // namespace mdcbench
