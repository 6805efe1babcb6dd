#!/usr/bin/env bash
# The runtime and each public header compile as C++ and for Windows, and need nothing else.
# shellcheck source=tests/ship/user.sh
source "$(dirname "$0")/user.sh"
strict=(-fsyntax-only -Wall -Wextra -Werror -I "$source_folder/include")
headers=("$source_folder"/include/foothold/*.h)

c++ -std=c++11 -Wpedantic "${strict[@]}" -x c++ "${headers[@]}"
c++ -std=c++20 "${strict[@]}" -Wno-missing-field-initializers -x c++ "$source_folder"/src/runtime/*.c

mkdir game
cat >game/CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.21)
project(Game C)
enable_testing()
add_subdirectory(${FOOTHOLD} foothold)
add_executable(game ${FOOTHOLD}/tests/runtime/pinned.c)
target_link_libraries(game PRIVATE Foothold::runtime)
foothold_add_game(cave SOURCES ${FOOTHOLD}/examples/cave/adapter.c)
CMAKE

# build_game FOLDER CMAKE_ARG...
build_game() {
    cmake -S game -B "$@" -DFOOTHOLD="$source_folder" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON \
        -DCMAKE_C_FLAGS=-Werror --no-warn-unused-cli
    cmake --build "$1"
    expect 0 "Total Tests: 0" ctest --test-dir "$1" -N
}

build_game asked -DFOOTHOLD_RUNTIME_ONLY=ON
asked/game

mingw=x86_64-w64-mingw32-gcc
skip_without $mingw
$mingw -std=c11 "${strict[@]}" -x c "${headers[@]}"
build_game windows -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=$mingw
test -f windows/game.exe
