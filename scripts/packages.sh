# shellcheck shell=bash
# The system packages that ./dev needs, and how it gets them.

# One row a package: what needs it, its Debian name, and how to spot it however it was installed
# (a program on the PATH, a library known to pkg-config, or a header).
packages='
build  gcc             program  cc
build  libc6-dev       header   stdio.h
build  cmake           program  cmake
build  ninja-build     program  ninja
build  pkg-config      program  pkg-config
build  libxxhash-dev   library  libxxhash
build  libinih-dev     library  inih
build  libjansson-dev  library  jansson
build  libexpat1-dev   library  expat
build  zlib1g-dev      library  zlib
build  libzstd-dev     library  libzstd
build  libcmocka-dev   library  cmocka
test   g++             program  c++
test   clang           program  clang
lint   clang-format    program  clang-format
lint   clang-tidy      program  clang-tidy
lint   shellcheck      program  shellcheck
'

# seems_present KIND NAME
seems_present() {
    case $1 in
    program) command -v "$2" ;;
    library) pkg-config --exists "$2" ;;
    header) echo "#include <$2>" | cc -E -x c - ;;
    *) false ;;
    esac >/dev/null 2>&1
}

is_debian_like() {
    grep -Eqs '^ID(_LIKE)?=.*(debian|ubuntu)' /etc/os-release && command -v apt-get >/dev/null
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

install_packages() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
    local install=(install -y --no-install-recommends "$@")
    if [[ $(id -u) != 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "dev: there is no sudo. As root, run: apt-get update && apt-get install $*" >&2
            exit 2
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "dev: installing with apt-get: $*"
    # The lists of packages may be absent, which shows at once, or stale, which shows on fetching.
    if apt-get --simulate "${install[@]}" >/dev/null 2>&1 && "${apt[@]}" "${install[@]}"; then
        return
    fi
    # One broken source makes the update fail, though the others may have all that we need.
    "${apt[@]}" update || true
    if ! "${apt[@]}" "${install[@]}"; then
        echo "dev: could not install $*" >&2
        exit 2
    fi
}

# need_packages GROUP...: returns once the packages of these groups are there, or exits.
need_packages() {
    local group package kind name needed=() missing=()
    while read -r group package kind name; do
        [[ -n $group && " $* " == *" $group "* ]] || continue
        needed+=("$package")
        seems_present "$kind" "$name" || is_installed "$package" || missing+=("$package")
    done <<<"$packages"
    if is_debian_like; then
        if ((${#missing[@]})); then install_packages "${missing[@]}"; fi
        return
    fi
    echo "dev: this needs your system's equivalents of these Debian packages: ${needed[*]}"
    if ((${#missing[@]})); then
        echo "dev: install those that seem to be missing: ${missing[*]}" >&2
        exit 2
    fi
}
