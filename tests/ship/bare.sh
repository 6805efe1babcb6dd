#!/usr/bin/env bash
# In a minimal Debian with no compiler, the archive and then the .deb check a game of each kind, for
# an ordinary user. ./dev package --test runs this on build/release. It takes minutes, and root.
if ((EUID != 0)); then exec sudo --preserve-env=FOOTHOLD_DEBIAN_MIRROR bash "$0" "$@"; fi
# shellcheck source=tests/ship/user.sh
source "$(dirname "$0")/user.sh"
# shellcheck source=tests/ship/kinds.sh
source "$source_folder/tests/ship/kinds.sh"
# shellcheck source=scripts/engines.sh
source "$source_folder/scripts/engines.sh"

# The oldest Debian that the archive is meant for.
release=bookworm
minimal=$build_folder/$release
if [[ ! -d $minimal ]]; then
    mirror=$(debian_mirror) || { echo "set FOOTHOLD_DEBIAN_MIRROR to a Debian mirror" >&2 && exit 2; }
    rm -rf "$minimal.new"
    debootstrap --variant=minbase "$release" "$minimal.new" "$mirror"
    mv "$minimal.new" "$minimal"
fi
root=$work/root
cp -a "$minimal" "$root"
cp /etc/resolv.conf /etc/hosts "$root/etc"

# inside USER COMMAND...: runs it in the root's /home, where /opt is read-only. The mounts end with it.
inside() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork --mount-proc="$root/proc" sh -ec '
        mount --bind -o ro "$0/opt" "$0/opt"
        exec chroot "$@"' "$root" --userspec="$1" "$root" \
        env -i -C /home PATH=/usr/local/bin:/usr/bin:/usr/sbin HOME=/nonexistent "${@:2}"
}

foothold() {
    inside nobody:nogroup foothold "$@"
}

apt_install() {
    expect 0 "" inside root DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@"
}

top="/opt/my tools/foothold"
mkdir -p "$root$top"
tar -xzf "$build_folder"/foothold-*.tar.gz --strip-components=1 -C "$root$top"
ln -s "$top/bin/foothold" "$root/usr/local/bin"
cd "$root/home"
for kind in "${!example_of[@]}"; do copy_kind "$kind" "$root$top/include"; done
chown -R nobody:nogroup .

echo "The archive, with nothing installed"
expect 1 "" inside root dpkg-query --status libdw1 libjansson4
expect 1 "Read-only" inside root touch "$top/file"
check_kind module foothold
check_kind browser foothold
expect 0 "Next:" foothold init web --language js
expect 0 "PASS reach" foothold check web --only reach
expect 1 "FAIL reach" foothold check web --only reach --set JUMP_SPEED=3
expect 2 "there is no love on the PATH" foothold check "games/a love"
expect 0 "Next:" foothold init starter
cc -shared -fPIC -I "$root$top/include" starter/game.c -o starter/game.so -lm
expect 2 "install libsdl2-ttf" foothold play starter
inside nobody:nogroup LD_TRACE_LOADED_OBJECTS=1 "$top/lib/foothold/foothold-serve" >needs
expect 1 "" grep "not found" needs

echo "The archive, with the engines"
inside root apt-get -qq update
apt_install libsdl2-2.0-0
expect 1 "" inside root dpkg-query --status libdw1
check_kind program foothold
apt_install libsdl2-ttf-2.0-0 libfontconfig1 fonts-dejavu-core
expect 0 "" inside nobody:nogroup SDL_VIDEODRIVER=dummy \
    timeout --foreground --preserve-status 5 foothold play starter --record starter/played.replay
grep -q '^inputs' starter/played.replay
apt_install love python3-pygame
check_kind love foothold
check_kind pygame foothold
# Debian 12 has no Godot 4. The launcher from ./dev engines names its files by their whole paths.
engines=$(realpath "$source_folder/build/deps")
mkdir -p "$root$engines"
if [[ ! -L $engines/bin/godot ]]; then cp -a "$engines/unstable" "$root$engines"; fi
install -m 755 "$engines/bin/godot" "$root/usr/local/bin"
check_kind godot foothold

echo "The .deb"
rm -r "${root:?}$top" "$root/usr/local/bin/foothold" out
cp "$build_folder"/foothold_*.deb "$root/tmp/foothold.deb"
apt_install /tmp/foothold.deb
for kind in "${!example_of[@]}"; do check_kind "$kind" foothold; done
echo "The archive and the .deb work in Debian $release."
