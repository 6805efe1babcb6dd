#!/usr/bin/env bash
# Through FetchContent and a git URL, a game builds and is checked, and neither build upsets the other.
# shellcheck source=tests/ship/user.sh
source "$(dirname "$0")/user.sh"
# shellcheck source=tests/ship/kinds.sh
source "$source_folder/tests/ship/kinds.sh"
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.invalid}

# The tree as it stands, committed or not. Without its tests and examples, using them would fail.
git init -q -b main foothold
cp -r "$source_folder"/{CMakeLists.txt,LICENSE,README.md,cmake,docs,include,src} foothold
git -C foothold add -A
git -C foothold commit -q -m Foothold

copy_game "a game"
cat >"a game/CMakeLists.txt" <<'CMAKE'
cmake_minimum_required(VERSION 3.21)
project(Game C)
enable_testing()
include(FetchContent)
FetchContent_Declare(Foothold GIT_REPOSITORY ${URL} GIT_TAG main)
FetchContent_MakeAvailable(Foothold)

foothold_add_game(puff SOURCES puff.c level.c draw.c LIBRARIES Foothold::runtime Foothold::tiled
    CHECK_OPTIONS --only reach)
add_subdirectory(bare)
add_library(own STATIC level.c)
target_link_libraries(own PRIVATE Foothold::runtime Foothold::tiled)

function(check_targets folder)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    list(FILTER targets EXCLUDE REGEX "^foothold_")
    if(targets)
        message(FATAL_ERROR "Foothold takes the names ${targets}")
    endif()
    get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(each IN LISTS folders)
        check_targets(${each})
    endforeach()
endfunction()
check_targets(${foothold_SOURCE_DIR})
if(CMAKE_BUILD_TYPE OR CMAKE_C_STANDARD)
    message(FATAL_ERROR "Foothold changed the game's settings")
endif()
CMAKE
cp foothold/src/target/module/init/starter.c.in starter.c
mkdir "a game/bare"
echo 'foothold_add_game(bare SOURCES ../../starter.c)' >"a game/bare/CMakeLists.txt"

export CFLAGS=-DTHE_GAMES_OWN
cmake -S "a game" -B built -DURL="file://$work/foothold" -DFOOTHOLD_CHECKER_BUILD_TYPE=None \
    -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_PREFIX_PATH="$source_folder/build/deps/quickjs" \
    -DFOOTHOLD_ACORN="$(sed -n 's/^FOOTHOLD_ACORN:PATH=//p' "$build_folder/CMakeCache.txt")"
cmake --build built --target puff bare
expect 0 "0 tests failed out of 2" ctest --test-dir built --output-on-failure
check_each_kind built/_deps/foothold-src/include built/_deps/foothold-build/checker/foothold

own=$(grep '"command".*own.dir' built/compile_commands.json)
[[ $own == *THE_GAMES_OWN* && $own != *' -'[Wf]* && $own != *' -std'* ]]
expect 1 "" grep -q THE_GAMES_OWN built/_deps/foothold-build/checker/compile_commands.json
cmake --install built --prefix installed
test ! -e installed
