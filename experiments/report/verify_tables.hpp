#pragma once

#include "experiments/analysis/verify/agreement.hpp"
#include "experiments/document/document.hpp"

namespace mdcbench {

/// "292 of the 300 means compared are within 0.01 of the SFAM paper's, with ..."
[[nodiscard]] std::string verification_sentence(const Verification& verification);
/// A summary, the cells that differ, the verdicts, and then every cell.
[[nodiscard]] std::vector<doc::Block> verification_blocks(const Verification& verification);

[[nodiscard]] doc::Table agreement_table(const std::vector<MethodAgreement>& rows);
/// "30 of 30 means within tolerance; the largest difference is +.0042 (Enb, Exact Match)"
[[nodiscard]] std::string agreement_words(const MethodAgreement& row);

}  // namespace mdcbench
