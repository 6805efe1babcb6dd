# shellcheck shell=bash
# For the tests that act as a user outside the checkout. They take its source and build folders.
set -euo pipefail
source_folder=$1 build_folder=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed" >&2' ERR
cd "$work"
export XDG_CACHE_HOME=$work/cache
unset GITHUB_ACTIONS GITHUB_STEP_SUMMARY
if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi

# skip_without PROGRAM...
skip_without() {
    local program
    for program in "$@"; do
        command -v "$program" >/dev/null || { echo "skipped: there is no $program" && exit 77; }
    done
}

# expect STATUS TEXT COMMAND...: it exits with STATUS, and TEXT is in what it prints.
expect() {
    local wanted=$1 text=$2 status=0 output
    shift 2
    output=$("$@" 2>&1) || status=$?
    [[ $status == "$wanted" && $output == *"$text"* ]] && return
    printf '%s\n%s: expected status %s and "%s"; the status was %s\n' \
        "$output" "$*" "$wanted" "$text" "$status" >&2
    return 1
}

has_javascript() {
    [[ -f $build_folder/foothold-js.so ]]
}

# copy_game FOLDER: puff, which links both libraries, with its first level and no CMakeLists.txt.
copy_game() {
    mkdir -p "$1/levels"
    cp "$source_folder"/examples/puff/*.[ch] "$1"
    cp -r "$source_folder/examples/puff/routes" "$1"
    cp "$source_folder/examples/puff/levels/1.tmx" "$1/levels"
    printf '[game]\nmodule = puff.so\nlevels = levels/*.tmx\n' >"$1/foothold.ini"
}
