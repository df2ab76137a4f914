cmake_minimum_required(VERSION 3.22)
project(custom_augmenter LANGUAGES CXX)

find_package(mdcbench 1.0 REQUIRED)

add_executable(custom_augmenter main.cpp)
target_link_libraries(custom_augmenter PRIVATE mdcbench::mdcbench)
