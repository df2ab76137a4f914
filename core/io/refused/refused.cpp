// Formats that users bring and we do not read. Knowing them gives a better message than "not a text file".

#include <algorithm>
#include <array>

#include "core/io/formats.hpp"

namespace mdcbench {
namespace {

struct Refusal {
    std::string_view signature;
    std::string_view what;
    std::string_view cure;
};

const Refusal* refusal_of(const TextInput& input) {
    using namespace std::string_view_literals;
    static constexpr auto refusals = std::to_array<Refusal>({
        {"PAR1\x15", "a Parquet file",
         "load it with pandas.read_parquet, and pass the frame to the Python package mdcbench or save it "
         "with to_csv(index=False)"},
        {"ARROW1\0"sv, "a Feather (Arrow) file",
         "load it with pandas.read_feather, and pass the frame to the Python package mdcbench or save it "
         "with to_csv(index=False)"},
        {"\xd0\xcf\x11\xe0", "an .xls workbook or one with a password",
         "use File > Save As to make an .xlsx workbook without a password, or CSV UTF-8"},
    });
    const auto* found = std::ranges::find_if(
        refusals, [&](const Refusal& refusal) { return input.signature().starts_with(refusal.signature); });
    return found == refusals.end() ? nullptr : found;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): FileFormat::records has this signature
std::unique_ptr<RecordInput> refuse(TextInput input, TextFormat& /*format*/) {
    const Refusal& refusal = *refusal_of(input);
    throw input.error("this is " + std::string(refusal.what) + ", which is not read",
                      std::string(refusal.cure));
}

}  // namespace

FileFormat refused_formats() {
    return {.recognises = [](TextInput& input) { return refusal_of(input) != nullptr; }, .records = refuse};
}

}  // namespace mdcbench
