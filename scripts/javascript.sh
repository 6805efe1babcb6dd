# shellcheck shell=bash
# What JavaScript needs: QuickJS to run games, acorn to parse them, and Node.js for the linters and
# the browser tests.

# cmake/QuickJS.cmake looks here.
quickjs_folder=build/deps/quickjs
warnings=()

warn() {
    warnings+=("$*")
    echo "dev: WARNING: $*" >&2
}

# For the end of a long run, by when they have scrolled away.
repeat_warnings() {
    if ((${#warnings[@]})); then printf 'dev: WARNING: %s\n' "${warnings[@]}" >&2; fi
}

# Some distributions have a QuickJS too old for top-level await, or compiled for executables only.
system_quickjs_suits() {
    local output status=0
    output=$(mktemp)
    cc -shared -fPIC -o "$output" -Wl,--exclude-libs,ALL,--no-undefined -x c - \
        -x none "$(cc -print-file-name=quickjs/libquickjs.a)" -lm 2>/dev/null <<'C' || status=1
#include <quickjs/quickjs.h>
void *needed[] = {JS_PromiseState};
C
    rm -f "$output"
    return "$status"
}

has_quickjs() {
    [[ -f $quickjs_folder/include/quickjs/quickjs.h ]] || system_quickjs_suits
}

has_acorn() {
    [[ -f /usr/share/nodejs/acorn/dist/acorn.js || -f node_modules/acorn/dist/acorn.js ]]
}

set_up_javascript() {
    has_acorn || want_packages acorn
    has_acorn || set_up_node || warn "JavaScript games need acorn, which is missing." \
        "Install Node.js and npm for ./dev to fetch it. Going on without it."
    want_packages stb
    has_quickjs || want_packages js
    has_quickjs || from_conda quickjs "$quickjs_folder"
    has_quickjs || warn "JavaScript games need QuickJS of 2024 or later, which is missing." \
        "Install your distribution's package, or put micromamba, mamba or conda on the PATH" \
        "for ./dev to fetch conda-forge's quickjs. Going on without it."
}

# Installs Node.js and what package-lock.json lists, or says why not and fails.
set_up_node() {
    local version
    want_packages node
    version=$(node --print 'parseInt(process.versions.node)' 2>/dev/null) || version=0
    if ((version < 18)) || ! command -v npm >/dev/null; then
        echo "dev: install Node.js 18 or later, and npm" >&2
        return 1
    fi
    if [[ node_modules/.package-lock.json -nt package-lock.json ]]; then return; fi
    echo "dev: installing with npm: what package-lock.json lists"
    npm ci --include=dev --ignore-scripts --no-audit --no-fund
}

set_up_browser() {
    if ! set_up_node; then
        warn "the browser tests are skipped, because Node.js or its packages are missing."
    elif ! node --input-type=module --eval \
        'process.exit((await import("./tests/support/browser.mjs")).findChromium() ? 0 : 1)'; then
        warn "the browser tests are skipped. Put Chromium on the PATH, or set FOOTHOLD_CHROMIUM."
    elif ! node --input-type=module --eval \
        'process.exit((await import("./tests/support/browser.mjs")).findFirefox() ? 0 : 1)'; then
        warn "the report is not tested in Firefox. Put it on the PATH, or set FOOTHOLD_FIREFOX."
    fi
}
