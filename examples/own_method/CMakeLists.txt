cmake_minimum_required(VERSION 3.22)
project(own_method LANGUAGES CXX)

find_package(mdcbench 1.1 REQUIRED)

add_executable(own_method main.cpp)
target_link_libraries(own_method PRIVATE mdcbench::mdcbench)
