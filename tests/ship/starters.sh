#!/usr/bin/env bash
# The commands that `foothold init` prints work as they stand.
# shellcheck source=tests/ship/user.sh
source "$(dirname "$0")/user.sh"
PATH=$build_folder:$PATH

# init ARGUMENT...: leaves the steps in ./steps, with warnings as errors.
init() {
    foothold init "$@" | sed -e '1,/^Next:/d' -e 's/^  cc /cc -Wall -Wextra -Werror /' >steps
}

init "my game"
expect 1 impossible bash -e steps
(cd "my game" && expect 0 "PASS reach    steps" foothold check)

# fill_in ADAPTER: for the game below.
fill_in() {
    sed -i -e 's/return "adapter.*/return NULL;/' \
        -e 's/(void)state, (void)held;/(void)state, step((held \& 2) != 0);/' \
        -e 's/(void)state, (void)view;/(void)state, view->player.x = x, view->player.w = view->player.h = 8;\
view->status = x > 40 ? FH_WON : FH_PLAYING;/' "$1"
}

# Nothing defines open_window, which only main calls.
for ending in c cpp; do
    mkdir -p "$ending/src"
    cat >"$ending/src/main.$ending" <<'C'
#include "speed.h"
void open_window(void);
static int x;
static void step(int right) { x += right * speed(); }
int main(void) { open_window(); step(1); return 0; }
C
    echo 'int speed(void);' >"$ending/src/speed.h"
    echo 'int speed(void) { return 2; }' >"$ending/src/speed.$ending"
    init "$ending"
    expect 2 "adapter.$ending is not filled in yet" bash -e steps
    fill_in "$ending/adapter.$ending"
    expect 0 "PASS reach" bash -e steps
done

has_javascript || exit 0
foothold init web --language js >/dev/null
expect 0 "PASS softlock" foothold check web --level steps --only reach,doctor,rules,softlock --budget 1M
expect 1 impossible foothold check web --only reach --set JUMP_SPEED=3

rm web/adapter.js web/foothold.ini
init web
expect 2 "adapter.js is not filled in yet" bash -e steps
sed -i -e 's/^throw .*/draw = () => {};/' -e 's/status: .*/status: phase,/' \
    -e 's/\.width/.w/; s/\.height/.h/' web/adapter.js
expect 0 "PASS reach" foothold check web --only reach
