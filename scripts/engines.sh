# shellcheck shell=bash
# The game engines that the tests run. Those that only Debian unstable has are unpacked in a folder
# with all that they depend on, libc included. Nothing is installed, so this needs no root.

# tests/godot/support.h looks in its bin.
engines_folder=${FOOTHOLD_ENGINES_FOLDER:-build/deps}
debian_keyring=/usr/share/keyrings/debian-archive-keyring.gpg

# What programs are compiled against by bin/unstable-cc, and a tool for set_up_engines. An engine
# that the machine's own release has belongs in packages.sh instead. Such a program finds
# unstable's libelf first, and the libdw that Foothold loads into it must be of the same release.
unstable_packages=(libc6-dev libdw1t64 libraylib-dev libsdl3-dev patchelf)

is_godot_4() {
    [[ $("$1" --headless --version 2>/dev/null </dev/null) =~ (^|$'\n')4\.[0-9] ]]
}

# Prints the path of a Godot 4 on the PATH, other than our own.
godot_on_path() {
    local program
    while read -r program; do
        if [[ ! $program -ef $engines_folder/bin/godot || -L $engines_folder/bin/godot ]] &&
            is_godot_4 "$program"; then
            realpath -- "$program"
            return
        fi
    done < <(type -aP godot4 godot)
    return 1
}

# Prints where this machine gets Debian from. Who runs a source is known only once apt has its lists.
debian_mirror() {
    # shellcheck disable=SC2016 # apt expands it
    local release sources=(apt-get indextargets --format '$(REPO_URI)')
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    {
        echo "${FOOTHOLD_DEBIAN_MIRROR:-}"
        "${sources[@]}" 'Origin: Debian' 'Label: Debian'
        if grep -qx ID=debian /etc/os-release; then
            "${sources[@]}" --no-release-info "Release: $release" 'Component: main'
        fi
    } | sed -n '/./{p;q}' | grep .
}

# fetch_unstable FOLDER PACKAGE...: fills FOLDER/archives, by an apt that thinks nothing is installed.
fetch_unstable() {
    local state=$1 mirror
    shift
    if ! command -v apt-get >/dev/null || [[ ! -f $debian_keyring ]] || ! mirror=$(debian_mirror); then
        echo "dev: Debian unstable's packages need apt-get, debian-archive-keyring, and a Debian" \
            "mirror in apt's sources or in FOOTHOLD_DEBIAN_MIRROR" >&2
        return 1
    fi
    mkdir -p "$state"/{lists/partial,archives/partial,none}
    : >"$state/status"
    echo "deb [signed-by=$debian_keyring] $mirror unstable main" >"$state/sources.list"
    cat >"$state/apt.conf" <<CONF
Dir::Etc { sourcelist "$state/sources.list"; sourceparts "$state/none"; };
Dir::Etc { preferences "$state/status"; preferencesparts "$state/none"; };
Dir::State { lists "$state/lists"; status "$state/status"; extended_states "$state/states"; };
Dir::Cache "$state";
Dir::Cache::archives "$state/archives";
Acquire { Languages "none"; Retries "3"; };
APT { Default-Release ""; Install-Recommends "false"; Sandbox::User "$(id -un)"; };
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
CONF
    apt-get -qq -c "$state/apt.conf" update --error-on=any &&
        apt-get -qq -c "$state/apt.conf" install --download-only "$@"
}

# unpack_unstable ROOT PACKAGE...: does nothing if ROOT has these already.
unpack_unstable() {
    local root=$1 work=$1.new status=0
    shift
    if [[ $(cat "$root/packages" 2>/dev/null) == "$*" ]]; then return; fi
    echo "dev: unpacking from Debian unstable into $root: $*"
    rm -rf "$work"
    mkdir -p "$work/root"
    fetch_unstable "$work/apt" "$@" &&
        printf '%s\0' "$work"/apt/archives/*.deb |
        xargs -0 -P "$(nproc)" -I {} dpkg-deb --extract {} "$work/root" &&
        ln -sfT usr/lib "$work/root/lib" && ln -sfT usr/lib64 "$work/root/lib64" &&
        echo "$*" >"$work/root/packages" && rm -rf "$root" && mv "$work/root" "$root" || status=1
    rm -rf "$work"
    return "$status"
}

# write_launcher FILE WORD...: a script that runs these words, and then its own arguments.
write_launcher() {
    local file=$1
    shift
    printf '#!/bin/sh\nexec %s "$@"\n' "${*@Q}" >"$file.new"
    chmod +x "$file.new"
    mv -f "$file.new" "$file"
}

fill_engines_folder() {
    local bin root godot libraries loader run unpacked=("${unstable_packages[@]}")
    bin=$(realpath "$engines_folder/bin") root=$(realpath "$engines_folder")/unstable
    if godot=$(godot_on_path); then
        [[ $godot == "$bin/godot" ]] || ln -sf "$godot" "$bin/godot"
    else
        unpacked+=(godot)
    fi
    unpack_unstable "$root" "${unpacked[@]}" || return

    # Their libc is newer than the machine's, and works only with its own loader.
    libraries=$root/usr/lib/$(cc -print-multiarch)
    loader=$(compgen -G "$libraries/ld-linux*.so.*")
    run=("$loader" --library-path "$libraries:$libraries/pulseaudio")
    if [[ -z $godot ]]; then write_launcher "$bin/godot" "${run[@]}" "$root/usr/bin/godot"; fi

    # The old kind of rpath also serves a program's libraries, unless they have one of their own.
    "${run[@]}" "$root/usr/bin/patchelf" --remove-rpath "$libraries"/lib{pulse,LLVM}*.so.*.* || return
    write_launcher "$bin/unstable-cc" cc --sysroot="$root" -B"$libraries" \
        -Wl,--dynamic-linker="$loader",--disable-new-dtags,-rpath="${run[2]}",-rpath-link="${run[2]}"

    if ! is_godot_4 "$bin/godot"; then
        echo "dev: $bin/godot does not run" >&2
        return 1
    fi
}

# Leaves godot and unstable-cc in bin, or says why not and fails. Two may run at once.
set_up_engines() {
    mkdir -p "$engines_folder/bin"
    { flock 9 && fill_engines_folder; } 9<"$engines_folder"
}
