#pragma once

#include <gtest/gtest.h>

#include <string>

#define EXPECT_MENTIONS(text, part) \
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, std::string(part), std::string(text))
