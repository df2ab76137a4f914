#pragma once

#include "core/io/table_reader.hpp"
#include "mdcbench/frame.hpp"

namespace mdcbench {

/// The way from a user's Frame to the library's Table.
class FrameReader {
public:
    /// What messages call a frame, in place of a file's name.
    static constexpr const char* name = "the frame";

    [[nodiscard]] static std::unique_ptr<TableReader> open(const Frame& frame, std::string file = name);

private:
    friend class Frame;
    static void add(Frame& frame, Column column, std::size_t length);
};

}  // namespace mdcbench
