#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace mdcbench {

/// A user's options for sbatch, and what they mean for a suite.
class SbatchOptions {
public:
    SbatchOptions() = default;
    /// Long options without their dashes: "time=5".
    explicit SbatchOptions(std::vector<std::string> options);

    /// The words for the array's sbatch. A bare "array=%4" gets its range.
    [[nodiscard]] std::vector<std::string> for_shards(std::size_t shards) const;
    /// Those for the report's, which is one job and waits for the shards alone.
    [[nodiscard]] std::vector<std::string> for_report() const;

    [[nodiscard]] bool sets_array() const { return value_of("array").has_value(); }
    /// How many of the shards the array runs. Throws InputError if it is malformed or lists other numbers.
    [[nodiscard]] std::size_t shards_run(std::size_t shards) const;
    /// The bytes that a shard asks for; nothing if that is left to the cluster. Throws InputError on a
    /// malformed size.
    [[nodiscard]] std::optional<double> shard_bytes(std::size_t threads) const;

private:
    /// The last counts, as it does for sbatch.
    [[nodiscard]] std::optional<std::string_view> value_of(std::string_view name) const;

    std::vector<std::string> options_;
};

}  // namespace mdcbench
