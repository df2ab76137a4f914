#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace mdcbench {

/// How a protocol makes the training rows of each fold harder to learn from. Test rows stay as they are.
struct Handicap {
    double train_share = 1;
    double label_noise = 0;
    double blank_labels = 0;
    std::vector<std::string> varied;  ///< the keys of which the suite runs several values

    [[nodiscard]] bool changes_labels() const { return label_noise > 0 || blank_labels > 0; }
    /// "train_share=0.25 label_noise=0.1", of the keys that do something.
    [[nodiscard]] std::string text() const;
    /// The same of the varied keys, but for `without`. It tells the runs of one data set apart.
    [[nodiscard]] std::string label(std::string_view without = {}) const;
    /// "Enb(train_share=0.25)", or the name alone if that label is empty.
    [[nodiscard]] std::string labelled(const std::string& name, std::string_view without = {}) const;
};

struct HandicapKey {
    const char* name;
    double Handicap::*field;
    const char* help;
};

inline constexpr std::array<HandicapKey, 3> handicap_keys{
    {{"train_share", &Handicap::train_share, "the share of the training rows that are kept"},
     {"label_noise", &Handicap::label_noise, "the chance that a training label becomes another class"},
     {"blank_labels", &Handicap::blank_labels, "the chance that a training label becomes blank"}}};

/// Null if there is none of that name.
[[nodiscard]] const HandicapKey* find_handicap_key(std::string_view name);

}  // namespace mdcbench
