#!/usr/bin/env bash
# CMake and ./dev take a recent QuickJS, and go on without one that is too old.
set -euo pipefail
source_folder=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# stub NAME DECLARED DEFINED: a prefix whose header and library have those functions.
stub() {
    mkdir -p "$1/include/quickjs" "$1/lib/quickjs"
    echo "int JS_NewRuntime(void), $2(void);" >"$1/include/quickjs/quickjs.h"
    printf 'int %s(void) { return 0; }\n' JS_NewRuntime "$3" | cc -fPIC -c -x c - -o stub.o
    ar rcs "$1/lib/quickjs/libquickjs.a" stub.o
}
stub old JS_Eval JS_Eval
stub mixed JS_PromiseState JS_Eval
stub recent JS_PromiseState JS_PromiseState

cat >CMakeLists.txt <<'CMAKE'
cmake_minimum_required(VERSION 3.21)
project(probe C)
include(${foothold}/cmake/QuickJS.cmake)
if(TARGET QuickJS::QuickJS)
    message(STATUS "accepted")
endif()
CMAKE

# One build folder for all, since a refusal must not stay in the cache.
for prefix in old mixed recent; do
    cmake -S . -B build -Dfoothold="$source_folder" -DCMAKE_PREFIX_PATH="$work/$prefix" >log 2>&1
    cmake_says=refused dev_says=refused expected=refused
    if [[ $prefix == recent ]]; then expected=accepted; else grep -q 'is too old' log; fi
    if grep -q accepted log; then cmake_says=accepted; fi
    if CPATH=$prefix/include LIBRARY_PATH=$prefix/lib bash -c 'source "$0"; system_quickjs_suits' \
        "$source_folder/scripts/javascript.sh"; then dev_says=accepted; fi
    [[ $cmake_says == "$expected" && $dev_says == "$expected" ]]
done
