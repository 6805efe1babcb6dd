# shellcheck shell=bash
# The system packages that ./dev needs, and how it gets them.

# One row a package: what needs it, its Debian name, and how to spot it however it was installed
# (a program on the PATH, a library known to pkg-config, a header or a file). A system may do
# without the groups after lint.
packages='
build   gcc                        program  cc
build   libc6-dev                  header   stdio.h
build   cmake                      program  cmake
build   ninja-build                program  ninja
build   pkg-config                 program  pkg-config
build   libxxhash-dev              library  libxxhash
build   libjansson-dev             library  jansson
build   libdw-dev                  library  libdw
build   liblua5.4-dev              library  lua5.4
build   libexpat1-dev              library  expat
build   zlib1g-dev                 library  zlib
build   libzstd-dev                library  libzstd
build   libgl-dev                  header   GL/glcorearb.h
build   libcmocka-dev              library  cmocka
test    g++                        program  c++
test    git                        program  git
test    make                       program  make
test    parallel                   program  parallel
clang   clang                      program  clang
package dpkg-dev                   program  dpkg-shlibdeps
root    debootstrap                program  debootstrap
lint    clang-format               program  clang-format
lint    clang-tidy                 program  clang-tidy
lint    lua-check                  program  luacheck
lint    shellcheck                 program  shellcheck
node    nodejs                     program  node
node    npm                        program  npm
js      libquickjs                 header   quickjs/quickjs.h
stb     libstb-dev                 header   stb/stb_image.h
acorn   node-acorn                 file     /usr/share/nodejs/acorn/dist/acorn.js
window  libmicrohttpd-dev          library  libmicrohttpd
window  libsdl2-dev                library  sdl2
window  libsdl2-ttf-dev            library  SDL2_ttf
window  libfontconfig-dev          library  fontconfig
window  fonts-dejavu-core          file     /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf
engines love                       program  love
engines python3-pygame             file     /usr/lib/python3/dist-packages/pygame/__init__.py
extra   xvfb                       program  Xvfb
extra   xdotool                    program  xdotool
extra   chromium                   program  chromium
extra   firefox-esr                program  firefox-esr
extra   gcc-mingw-w64-x86-64-win32 program  x86_64-w64-mingw32-gcc
extra   locales                    file     /usr/share/i18n/locales/de_DE
fuzzer  libclang-rt-dev            package  -
'

# seems_present KIND NAME
seems_present() {
    case $1 in
    program) command -v "$2" ;;
    library) pkg-config --exists "$2" ;;
    header) echo "#include <$2>" | cc -E -x c - ;;
    file) [[ -e $2 ]] ;;
    *) false ;;
    esac >/dev/null 2>&1
}

is_debian_like() {
    grep -Eqs '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release && command -v apt-get >/dev/null
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

# Whether apt's lists, which may be absent, have a package to fetch. A virtual one does not count.
is_offered() {
    [[ $(apt-cache show "$1" 2>/dev/null) == *$'\n'Filename:* ]]
}

apt_get() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    if [[ $(id -u) != 0 ]]; then apt=(sudo "${apt[@]}"); fi
    "${apt[@]}" "$@"
}

can_be_root() {
    [[ $(id -u) == 0 ]] || command -v sudo >/dev/null
}

install_packages() {
    local install=(install -y --no-install-recommends "$@")
    if ! can_be_root; then
        echo "dev: there is no sudo. As root, run: apt-get update && apt-get install $*" >&2
        return 1
    fi
    echo "dev: installing with apt-get: $*"
    # The lists of packages may be absent, which shows at once, or stale, which shows on fetching.
    if apt-get --simulate "${install[@]}" >/dev/null 2>&1 && apt_get "${install[@]}"; then
        return
    fi
    # One broken source makes the update fail, though the others may have all that we need.
    apt_get update || true
    if ! apt_get "${install[@]}"; then
        echo "dev: could not install $*" >&2
        return 1
    fi
}

# missing_packages GROUP...: prints their names, one a line.
missing_packages() {
    local group package kind name
    while read -r group package kind name; do
        [[ -n $group && " $* " == *" $group "* ]] || continue
        seems_present "$kind" "$name" || is_installed "$package" || echo "$package"
    done <<<"$packages"
}

# need_packages GROUP...: returns once the packages of these groups are there, or exits.
need_packages() {
    local missing
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0
    if is_debian_like; then
        install_packages "${missing[@]}" || exit 2
    else
        echo "dev: install your system's equivalents of these Debian packages: ${missing[*]}" >&2
        exit 2
    fi
}

# want_packages GROUP...: installs those that the distribution has, and goes on without the rest.
want_packages() {
    local package missing offered=()
    mapfile -t missing < <(missing_packages "$@")
    if ((${#missing[@]} == 0)) || ! is_debian_like; then return; fi
    if ! is_offered bash && can_be_root; then apt_get update || true; fi
    for package in "${missing[@]}"; do
        if is_offered "$package"; then offered+=("$package"); fi
    done
    if ((${#offered[@]})); then install_packages "${offered[@]}" || true; fi
}

# from_conda PACKAGE FOLDER [PACKAGE...]: installs conda-forge's there, if a client is on the PATH.
# Never fails.
from_conda() {
    local tool
    tool=$(command -v micromamba || command -v mamba || command -v conda) || return 0
    echo "dev: installing conda-forge's $1 into $2 with $tool"
    # Half an environment would make the next try fail.
    rm -rf "$2"
    "$tool" create --yes --quiet --prefix "$(realpath -m "$2")" \
        --override-channels --channel conda-forge "$1" "${@:3}" || rm -rf "$2"
}
