#pragma once

#include "core/table/table.hpp"
#include "mdcbench/frame.hpp"

namespace mdcbench {

/// The way from a user's Frame to the library's Table.
class FrameReader {
public:
    /// What messages call a frame, in place of a file's name.
    static constexpr const char* name = "the frame";

    [[nodiscard]] static Table table(const Frame& frame);

private:
    friend class Frame;
    static void add(Frame& frame, Column column);
};

}  // namespace mdcbench
