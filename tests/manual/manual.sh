#!/usr/bin/env bash
# Checks that the manual's links resolve, that the README lists every page, and that every flag and
# config key is documented. Usage: manual.sh SOURCE_FOLDER FOOTHOLD
set -euo pipefail
export LC_ALL=C.UTF-8
foothold=$2

# prose FILE: prints its lines, less those of fenced blocks.
prose() {
    awk '/^ *```/ { fenced = !fenced; next } !fenced' "$1"
}

# anchors FILE: prints the anchor that GitHub gives each heading.
anchors() {
    prose "$1" | sed -nE '/^#+ /{ s/^#+ //; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p }'
}

# links FILE: prints the address of each link that stays in the project.
links() {
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    prose "$1" | sed 's/`[^`]*`//g' | grep -oP '\]\(\K(?!https?:)[^)]+' | sort -u || true
}

broken_links() {
    local page link file
    local -A anchors_of=()
    for page in README.md docs/*.md; do anchors_of[${page##*/}]=$'\n'$(anchors "$page")$'\n'; done
    for page in README.md docs/*.md; do
        while read -r link; do
            file=${link%%#*}
            file=${file:-${page##*/}}
            if [[ $page == */* ]]; then file=docs/$file; fi
            if [[ ! -e $file ]]; then
                echo "$page: $link is no file"
            elif [[ $link == *#* && ${anchors_of[${file##*/}]-} != *$'\n'"${link#*#}"$'\n'* ]]; then
                echo "$page: $link is no heading"
            fi
        done < <(links "$page")
    done
}

missing_pages() {
    local page
    for page in docs/*.md; do
        grep -qF "]($page)" README.md || echo "README.md does not list $page"
    done
    while read -r page; do
        [[ -e $page ]] || echo "the source names $page, which is no file"
    done < <(grep -rIohE 'docs/[a-z]+\.md' src | sort -u)
}

flags() {
    local command
    for command in $("$foothold" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p'); do
        "$foothold" "$command" --help | grep -oP '^  \K--[a-z-]+'
    done
}

config_keys() {
    grep -ohP '^ *\{(FIELD\(|\.name = ")\K[a-z_]+' src/project/*.c
}

undocumented() {
    local name
    for name in $({ flags && config_keys; } | sort -u); do
        grep -qE -- "\`([^\`]* )?${name}[\` ]" docs/*.md || echo "$name is not documented"
    done
}

faults() {
    broken_links
    missing_pages
    undocumented
}

# A manual with one fault of each kind, to see that each is found.
planted=$(mktemp -d)
trap 'rm -rf "$planted"' EXIT
cd "$planted"
mkdir -p docs src/project
echo '[a](docs/a.md) [sound](docs/a.md#a-games-window) [b](docs/a.md#gone) [c](c.md)' >README.md
printf '%s\n' "## A game's window" '```' '# gone' '```' "\`--jobs N\`" >docs/a.md
touch docs/unlisted.md
printf '%s\n' '    {FIELD(secret), .read = read_it},' '/* See docs/old.md. */' >src/project/keys.c
found=$(faults)
for expected in 'a.md#gone is no heading' 'c.md is no file' 'not list docs/unlisted.md' \
    'names docs/old.md' '--budget is not documented' 'secret is not documented'; do
    [[ $found == *"$expected"* ]] || { echo "missed: $expected" && exit 1; }
done
[[ $found != *a-games-window* && $found != *--jobs* ]] || { echo "false alarm: $found" && exit 1; }

cd "$1"
[[ $(config_keys) == *hang_seconds* ]] || { echo "the config keys were not found" && exit 1; }
found=$(faults)
[[ -z $found ]] || { echo "$found" && exit 1; }
