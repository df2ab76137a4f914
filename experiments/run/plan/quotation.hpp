#pragma once

#include "experiments/suite/config/method_config.hpp"

namespace mdcbench {

/// Fills in `record` with the column's figures for the suite's data sets and metrics. It leaves out the sets
/// that `record` skips, and adds those whose figures should not be used. Throws InputError if none remains.
void quote(const QuotedColumn& quoted, const SuiteResults& suite, MethodRecord& record);

}  // namespace mdcbench
