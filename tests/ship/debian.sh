#!/usr/bin/env bash
# From the .deb alone, unpacked elsewhere, games build and are checked.
# shellcheck source=tests/ship/user.sh
source "$(dirname "$0")/user.sh"
# shellcheck source=tests/ship/kinds.sh
source "$source_folder/tests/ship/kinds.sh"
skip_without dpkg-deb dpkg-shlibdeps

cpack -G DEB --config "$build_folder/CPackConfig.cmake" -B made
for library in libc6 libdw1 libjansson4; do
    expect 0 "$library" dpkg-deb --field made/foothold_*.deb Depends
done
[[ $(dpkg-deb --field made/foothold_*.deb Depends) != *sdl* ]]
dpkg-deb --extract made/foothold_*.deb root
prefix=$work/root/usr
PATH=$prefix/bin:$PATH
expect 1 "" grep -rIlF -e "$source_folder/" -e "$build_folder/" "$prefix"/lib*
test ! -e "$prefix/lib/foothold/bundled"
test -f "$prefix/include/foothold/adapter.d.ts"
test -f "$prefix/share/doc/foothold/docs/install.md"
if [[ -f $build_folder/foothold-window ]]; then
    expect 0 libsdl2 dpkg-deb --field made/foothold_*.deb Recommends
    test -x "$prefix/lib/foothold/foothold-window"
fi

if [[ -f $build_folder/foothold-serve ]]; then
    expect 0 libmicrohttpd dpkg-deb --field made/foothold_*.deb Depends
    test -x "$prefix/lib/foothold/foothold-serve"
fi
check_each_kind "$prefix/include" foothold

# The man page has every flag of every command.
for command in $(foothold --help | sed -n '/^Usage/,/^[A-Z].*\.$/s/^  \([a-z]*\) .*/\1/p'); do
    section=$(sed -n -e 's/\\-/-/g' -e "/^.SS foothold $command /,/^.EE/p" "$prefix/share/man/man1/foothold.1")
    test -n "$section"
    for flag in $(foothold "$command" --help | grep -o '^  --[a-z-]*'); do
        grep -Eq -- "^.BI? $flag( |$)" <<<"$section"
    done
done

copy_game "a game"
cat >"a game/CMakeLists.txt" <<'CMAKE'
cmake_minimum_required(VERSION 3.21)
project(Game C)
enable_testing()
find_package(Foothold 0.1 REQUIRED COMPONENTS tiled)
foothold_add_game(puff SOURCES puff.c level.c draw.c LIBRARIES Foothold::runtime Foothold::tiled
    CHECK_OPTIONS --only reach)
CMAKE
cmake -S "a game" -B built -DCMAKE_PREFIX_PATH="$prefix"
cmake --build built
expect 0 "PASS reach" ctest --test-dir built --verbose
test -f built/foothold-out/puff/junit.xml

# The test goes red when the game breaks.
sed -i 's/ROOF = -100/ROOF = 80/' "a game/puff.c"
cmake --build built
expect 8 "FAIL reach" ctest --test-dir built --output-on-failure

cp "$source_folder/examples/puff/puff.c" "a game"
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name foothold.pc)")
export PKG_CONFIG_PATH
read -ra flags < <(pkg-config --cflags --libs foothold foothold-tiled)
cc -shared -fPIC -ffp-contract=off -Wl,--no-undefined "a game"/*.c "${flags[@]}" -o "a game/puff.so"
expect 0 "PASS reach" foothold check "a game" --only reach

expect 0 "-I$prefix/include" foothold init starter
if has_javascript; then
    grep -q "Copyright .* Bellard" "$prefix/share/doc/foothold/copyright"
    grep -q "contains acorn" "$prefix/share/doc/foothold/copyright"
fi
