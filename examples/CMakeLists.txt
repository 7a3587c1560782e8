# cmake -S examples -B build-examples && cmake --build build-examples
cmake_minimum_required(VERSION 3.13)
project(kickdrift_examples C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(KICKDRIFT REQUIRED IMPORTED_TARGET kickdrift)

add_executable(orbit orbit.c)
target_link_libraries(orbit PRIVATE PkgConfig::KICKDRIFT)
