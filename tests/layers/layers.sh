#!/usr/bin/env bash
# Holds the folders of src to their order (docs/architecture.md). Usage: layers.sh SRC_FOLDER
set -euo pipefail

order=(base project snapshot agent target run search result checks session study report play init cli)
apart=(runtime tiled)

# includes FOLDER: prints "FILE HEADER" for each private header that a file there includes.
includes() {
    (cd "$1" && grep -rE --include='*.[ch]' '^#include "' .) | sed -E 's|^\./(.*):#include "(.*)".*|\1 \2|'
}

# faults FOLDER: prints each breach of the rules.
faults() {
    local file header folder i
    local -A rank=()
    for i in "${!order[@]}"; do rank[${order[i]}]=$i; done
    for folder in "$1"/*/; do
        folder=$(basename "$folder")
        [[ " ${order[*]} ${apart[*]} " == *" $folder "* ]] || echo "$folder has no place in the order"
    done
    while read -r file header; do
        local from=${file%%/*} to=${header%%/*}
        [[ $header == */* && $from != "$to" ]] || continue
        if [[ -z ${rank[$from]:-} || -z ${rank[$to]:-} ]] || ((rank[$to] > rank[$from])); then
            echo "$file includes $header, which is not above it"
        fi
    done < <(includes "$1")

    # No two subfolders may use each other, however indirectly. A folder's own files may join them.
    includes "$1" | sed -nE 's|^([^/]+/[^/]+)/.* ([^/]+/[^/]+)/.*|\1 \2|p' |
        tsort 2>&1 >/dev/null | sed -n 's|^tsort: \(.*/\)|in a cycle: \1|p' | sort -u || true

    find "$1/checks" -maxdepth 1 -name '*.[ch]' ! -name 'check.[ch]' -printf '%f lies loose in checks\n'

    # These ask what a target can do, and never what it is.
    (cd "$1" && grep -rnE --include='*.[ch]' \
        '#include "(agent|target/(kind\.h|[a-z]+/))|\bagent_[a-z]|project(->|\.)(page|scripts|adapter)\b|state_size|\b(JavaScript|QuickJS|Godot|pygame)\b' \
        search checks study report) | sed 's/$/ (names a kind of game)/' || true
}

# expect_fault TEXT FILE LINE: the rules must object to this line, planted in a copy of the tree.
expect_fault() {
    local found
    echo "$3" >>"$copy/$2"
    found=$(faults "$copy")
    grep -qF "$1" <<<"$found" || { echo "not caught: $3 in $2" && exit 1; }
}

found=$(faults "$1")
if [[ -n $found ]]; then
    echo "$found"
    exit 1
fi

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cp -r "$1/." "$copy"
expect_fault "not above it" base/text.c '#include "run/worker.h"'
expect_fault "cycle" search/core/stepper.c '#include "search/route/shorten.h"'
expect_fault "lies loose" checks/helpers.c ''
expect_fault "names a kind" study/sweep.c '#include "target/module/module.h"'
