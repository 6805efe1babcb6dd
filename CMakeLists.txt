cmake_minimum_required(VERSION 3.21)
project(Foothold VERSION 0.2.0 LANGUAGES C
    DESCRIPTION "Checks that a 2D platformer's levels can still be finished")

include(cmake/Options.cmake)
include(cmake/Compiler.cmake)
include(cmake/FootholdAddGame.cmake)

# The game contract: headers only.
add_library(foothold_game INTERFACE)
add_library(Foothold::game ALIAS foothold_game)
target_include_directories(foothold_game INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# What games link.
add_subdirectory(src/runtime)
if(FOOTHOLD_TILED)
    add_subdirectory(src/tiled)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
    include(cmake/Subproject.cmake)
    return()
endif()

if(NOT FOOTHOLD_RUNTIME_ONLY)
    find_package(PkgConfig REQUIRED)
    include(cmake/Targets.cmake)
    include(cmake/QuickJS.cmake)
    include(cmake/Acorn.cmake)

    # The checker. Each folder uses only those before it.
    add_subdirectory(src/base)
    add_subdirectory(src/project)
    add_subdirectory(src/snapshot)
    add_subdirectory(src/agent)
    add_subdirectory(src/target)
    add_subdirectory(src/run)
    add_subdirectory(src/search)
    add_subdirectory(src/result)
    add_subdirectory(src/checks)
    add_subdirectory(src/session)
    add_subdirectory(src/study)
    add_subdirectory(src/report)
    add_subdirectory(src/init)
    add_subdirectory(src/cli)

    # The module that the checker loads for a JavaScript game, and the server for a real browser.
    add_subdirectory(src/target/browser/engine)
    add_subdirectory(src/target/browser/real/server)
endif()

include(cmake/Install.cmake)

if(FOOTHOLD_DEVELOP AND NOT FOOTHOLD_RUNTIME_ONLY)
    enable_testing()
    add_subdirectory(examples)
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
