#!/usr/bin/env bash
# A workflow that installs only the packages of version 0.1 can still configure the checker, and
# what stands in for the other libraries compiles.
set -euo pipefail
source_folder=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir packages
for name in jansson libxxhash expat libzstd zlib; do
    ln -s "$(pkg-config --path "$name")" packages
done
PKG_CONFIG_LIBDIR=$work/packages cmake -S "$source_folder" -B build -G Ninja \
    -DFOOTHOLD_DEVELOP=OFF -DFOOTHOLD_WERROR=ON >log
grep -q 'libdw was not found' log
ninja -C build "$source_folder"/src/{run,target}/without_libdw.c^
if ninja -C build -t commands foothold | grep -E -- '-l(dw|elf)\b|lib(dw|elf)\.so'; then exit 1; fi
