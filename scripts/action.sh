#!/usr/bin/env bash
# The steps of action.yml: action.sh plan|install|check|link. It runs at the top of the game's
# checkout. Inputs arrive in INPUT_ variables, and are never read as shell.
set -euo pipefail

action_folder=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
work=$RUNNER_TEMP/foothold
built=$work/built.tar.gz
installed=$work/installed
# All that ./dev package reads.
sources=(.npmrc CMakeLists.txt LICENSE README.md cmake dev docs include package-lock.json package.json
    scripts src)

# annotate error|warning MESSAGE
annotate() {
    local message=${2//%/%25}
    message=${message//$'\r'/%0D}
    echo "::$1 title=Foothold::${message//$'\n'/%0A}"
}

refuse() {
    annotate error "$1"
    exit 2
}

# output NAME VALUE
output() {
    echo "$1=$2" >>"$GITHUB_OUTPUT"
}

digest() {
    sha256sum | cut -c 1-24
}

# Tells this use of the action from the workflow's others.
use_id() {
    printf '%s\0' "$INPUT_GAME" "$INPUT_OUT" | digest
}

# The archive needs a glibc as new as the one that it was built with, so the system counts too.
build_id() (
    cd "$action_folder"
    {
        find "${sources[@]}" -type f -print0 | LC_ALL=C sort -z | xargs -0 sha256sum
        grep -E '^(ID|VERSION_ID)=' /etc/os-release
        uname -m
    } | digest
)

step_plan() {
    local build use
    [[ $(uname -s) == Linux ]] || refuse "Foothold needs a Linux runner, such as ubuntu-latest"
    [[ $INPUT_OUT =~ ^[A-Za-z0-9_][A-Za-z0-9._-]*$ ]] ||
        refuse "out: \"$INPUT_OUT\" must be a plain name, of letters, digits, dots, - and _"
    [[ -e $INPUT_GAME ]] ||
        refuse "game: \"$INPUT_GAME\" does not exist. Does actions/checkout come first?"
    build=$(build_id) use=$(use_id)
    mkdir -p "$work"
    output build-path "$built"
    output build-key "foothold-build-$build"
    output routes-path "$work/routes-$use.tar"
    output routes-key "foothold-routes-$use-"
}

# In a copy, since the action may lie inside the game's checkout.
build_archive() {
    rm -rf "$work/source"
    mkdir "$work/source"
    (cd "$action_folder" && cp -R "${sources[@]}" "$work/source")
    # The job's flags are meant for the game.
    env -u CC -u CFLAGS -u LDFLAGS bash "$work/source/dev" package
    mv "$work"/source/build/release/foothold-*.tar.gz "$built"
    rm -rf "$work/source"
}

step_install() {
    local archive=${INPUT_ARCHIVE:-$built} said
    if [[ -z $INPUT_ARCHIVE && ! -f $built ]]; then build_archive; fi
    [[ -f $archive ]] || refuse "archive: there is no file \"$archive\""
    rm -rf "$installed"
    mkdir -p "$installed"
    said=$(tar -xz --strip-components=1 --no-same-owner -C "$installed" 2>&1 <"$archive" &&
        "$installed/bin/foothold" --version 2>&1) ||
        refuse "archive: \"$archive\" is not a Foothold that runs here: $said"
    echo "$said"
    echo "$installed/bin" >>"$GITHUB_PATH"
}

# Fills `arguments`. xargs knows quotes and backslashes, and expands nothing.
split_arguments() {
    xargs --no-run-if-empty printf '%s\0' <<<"$INPUT_ARGUMENTS" >"$work/arguments" 2>/dev/null ||
        refuse "arguments: a quote is not closed in: $INPUT_ARGUMENTS"
    mapfile -d '' arguments <"$work/arguments"
}

# Only reach finds routes, and --save is refused without it.
runs_reach() {
    local argument previous='' lists=''
    for argument in "${arguments[@]}"; do
        if [[ $previous == --only || $argument == --only=* ]]; then lists+=",${argument#--only=},"; fi
        previous=$argument
    done
    [[ -z $lists || ${lists,,} == *reach* ]]
}

# restore_routes FOLDER CACHE: a route that is committed goes before a cached one.
restore_routes() {
    [[ -f $2 ]] || return 0
    mkdir -p -- "$1"
    tar -x --skip-old-files --no-same-owner -C "$1" <"$2"
}

# pack_routes FOLDER CACHE: fails if there are none.
pack_routes() {
    [[ -d $1 && -n $(cd -- "$1" && find . -name '*.replay' -print -quit) ]] &&
        (cd -- "$1" && find . -name '*.replay' -print0 | tar -c --null --files-from=-) >"$2"
}

step_check() {
    local arguments folder=$INPUT_GAME routes cache save=() status=0
    split_arguments
    if [[ ! -d $folder ]]; then folder=$(dirname -- "$folder"); fi
    routes=$folder/$INPUT_ROUTES cache=$work/routes-$(use_id).tar
    if [[ -n $INPUT_ROUTES ]]; then
        restore_routes "$routes" "$cache"
        if runs_reach; then save=(--save); fi
    fi

    "$installed/bin/foothold" check "${arguments[@]}" "${save[@]}" --out "$INPUT_OUT" \
        -- "$INPUT_GAME" || status=$?

    output status "$status"
    if [[ -f $INPUT_OUT/results.json ]]; then output has-report true; fi
    if ((${#save[@]} && status != 2)) && pack_routes "$routes" "$cache"; then
        output has-routes true
    elif ((${#save[@]} && status == 0)); then
        annotate warning "routes: \"$routes\" has none to cache. Give the action the folder that foothold.ini names."
    fi
    if ((status == 2)); then
        echo "Foothold could not check the game. The log of this step says why." >>"$GITHUB_STEP_SUMMARY"
    fi
    return "$status"
}

step_link() {
    echo "[Download the report]($REPORT_URL), unpack it as \`$INPUT_OUT\` at the top of your" \
        "checkout, and open \`report.html\`." >>"$GITHUB_STEP_SUMMARY"
}

"step_$1"
