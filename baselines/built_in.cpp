#include "core/model/registry.hpp"
#include "core/support/listed.hpp"

namespace mdcbench {
namespace {

MethodEntry deterministic(MethodEntry entry) {
    entry.deterministic = true;
    return entry;
}

}  // namespace

const std::vector<MethodEntry>& registered_methods() {
    // clang-format off
    static const std::vector<MethodEntry> entries{
        MDCBENCH_LISTED(MethodEntry, sfam_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, dev1_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, dev2_entry)),
        MDCBENCH_LISTED(MethodEntry, dev3_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, br_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, cp_entry)),
        MDCBENCH_LISTED(MethodEntry, ecc_entry),
        MDCBENCH_LISTED(MethodEntry, esc_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, gmml_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, seem_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, mdknn_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, simm_entry)),
        MDCBENCH_LISTED(MethodEntry, kram_entry),
        MDCBENCH_LISTED(MethodEntry, cc_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, bcc_entry)),
        MDCBENCH_LISTED(MethodEntry, pcc_entry),
        MDCBENCH_LISTED(MethodEntry, mcc_entry),
        MDCBENCH_LISTED(MethodEntry, edcc_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, dlem_entry)),
        MDCBENCH_LISTED(MethodEntry, slem_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, lead_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, m3mdc_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, gbnc_h_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, gbnc_s_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, knn_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, majority_entry)),
        MDCBENCH_LISTED(MethodEntry, sfam_plus_entry),
        MDCBENCH_LISTED(MethodEntry, sfam_plus_joint_entry),
        MDCBENCH_LISTED(MethodEntry, auto_entry),
        MDCBENCH_LISTED(MethodEntry, stack_entry),
        MDCBENCH_LISTED(MethodEntry, br_forest_entry),
        MDCBENCH_LISTED(MethodEntry, br_boost_entry),
        deterministic(MDCBENCH_LISTED(MethodEntry, ml_ls_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, cmlfs_entry)),
        deterministic(MDCBENCH_LISTED(MethodEntry, slef_ml_entry)),
        MDCBENCH_LISTED(MethodEntry, lift_entry),
    };
    // clang-format on
    return entries;
}

}  // namespace mdcbench
