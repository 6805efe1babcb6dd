#!/usr/bin/env bash
# The archive checks a game of each kind from any folder, with its own libraries. It also serves the
# GitHub action. bare.sh tries it on a system that has nothing else.
# shellcheck source=tests/ship/user.sh
source "$(dirname "$0")/user.sh"
# shellcheck source=tests/ship/kinds.sh
source "$source_folder/tests/ship/kinds.sh"
skip_without dpkg-query

cpack -G TGZ --config "$build_folder/CPackConfig.cmake" -B made
archive=$(echo "$work"/made/foothold-*-linux-*.tar.gz)
top="$work/my tools: \$HOME"
mkdir "$top" links decoys
tar -xzf "$archive" --strip-components=1 -C "$top"
ln -s "$top/bin/foothold" links
before=$(find "$top" -printf '%p %T@\n')

# Each bundled library is accounted for, and none would hide what an engine needs from the system.
for library in "$top"/lib/foothold/bundled/*; do
    grep -q "^  ${library##*/}: [a-z0-9]* [0-9]" "$top/README.txt"
    [[ ! ${library##*/} =~ ^lib(c|m|z|lzma|gnutls|SDL2.*)\.so ]]
done
grep -q "Lesser General Public" "$top"/share/doc/foothold/bundled/libdw*.copyright
test -f "$top/share/doc/foothold/bundled/LGPL-3"
if has_kind program; then grep -q "Copyright .* Lua.org" "$top/share/doc/foothold/copyright"; fi

# Ubuntu 22.04 has glibc 2.35. A newer system than Debian 12 has newer symbols to link to.
if grep -qx VERSION_CODENAME=bookworm /etc/os-release; then
    grep -q "It needs glibc 2.3[45] or later" "$top/README.txt"
fi

# Whatever looks for one of these outside the archive now finds an empty file.
touch decoys/lib{dw.so.1,elf.so.1,jansson.so.4,microhttpd.so.12,xxhash.so.0}
with_decoys=(env LD_LIBRARY_PATH="$work/decoys")
check_each_kind "$top/include" "${with_decoys[@]}" links/foothold
if [[ -f $build_folder/foothold-serve ]]; then
    expect 0 /bundled/libmicrohttpd "${with_decoys[@]}" LD_TRACE_LOADED_OBJECTS=1 \
        "$top/lib/foothold/foothold-serve"
fi
[[ $(find "$top" -printf '%p %T@\n') == "$before" ]]

bash "$source_folder/tests/ship/action.sh" "$source_folder" "$build_folder" "$archive"
