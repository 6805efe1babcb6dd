# What to build. docs/install.md describes these for users.

set(checker_cannot_run ON)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    set(checker_cannot_run OFF)
endif()
option(FOOTHOLD_RUNTIME_ONLY "Build only the runtime, which has no dependency" ${checker_cannot_run})
if(checker_cannot_run AND NOT FOOTHOLD_RUNTIME_ONLY)
    message(FATAL_ERROR "The checker needs a native Linux build: set FOOTHOLD_RUNTIME_ONLY=ON")
endif()

# Not an option(), whose default would stay in the cache when FOOTHOLD_RUNTIME_ONLY changes.
if(NOT DEFINED FOOTHOLD_TILED AND NOT FOOTHOLD_RUNTIME_ONLY)
    set(FOOTHOLD_TILED ON)
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
    set(FOOTHOLD_CHECKER_BUILD_TYPE Release CACHE STRING "The build type of the foothold program")
    return()
endif()

option(FOOTHOLD_DEVELOP "Build the examples, tests and benchmarks" ON)
option(FOOTHOLD_WERROR "Treat compiler warnings as errors" OFF)
option(FOOTHOLD_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(FOOTHOLD_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

if(FOOTHOLD_FUZZ AND NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "FOOTHOLD_FUZZ needs clang: configure with -DCMAKE_C_COMPILER=clang")
endif()
if(FOOTHOLD_DEVELOP AND NOT FOOTHOLD_RUNTIME_ONLY AND NOT FOOTHOLD_TILED)
    message(FATAL_ERROR "The examples read Tiled maps: set FOOTHOLD_DEVELOP=OFF as well")
endif()
