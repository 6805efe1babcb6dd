cmake_minimum_required(VERSION 3.21)
project(Foothold VERSION 0.1.0 LANGUAGES C)

option(FOOTHOLD_DEVELOP "Build the examples, tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FOOTHOLD_WERROR "Treat compiler warnings as errors" OFF)
option(FOOTHOLD_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(FOOTHOLD_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(FOOTHOLD_FUZZ AND NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "FOOTHOLD_FUZZ needs clang: configure with -DCMAKE_C_COMPILER=clang")
endif()

include(cmake/Compiler.cmake)
find_package(PkgConfig REQUIRED)

# The game contract: headers only.
add_library(foothold_game INTERFACE)
add_library(Foothold::game ALIAS foothold_game)
target_include_directories(foothold_game INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

include(cmake/Targets.cmake)
include(cmake/QuickJS.cmake)

# What games link.
add_subdirectory(src/runtime)
add_subdirectory(src/tiled)

# The checker. Each folder uses only those before it.
add_subdirectory(src/base)
add_subdirectory(src/project)
add_subdirectory(src/host)
add_subdirectory(src/search)
add_subdirectory(src/checks)
add_subdirectory(src/study)
add_subdirectory(src/report)
add_subdirectory(src/cli)

# The module that the checker loads for a JavaScript game.
add_subdirectory(src/script)

if(FOOTHOLD_DEVELOP)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
