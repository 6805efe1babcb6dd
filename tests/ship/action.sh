#!/usr/bin/env bash
# The action's steps, run as GitHub would over several pushes. archive.sh gives it an archive.
# shellcheck source=tests/ship/user.sh
source "$(dirname "$0")/user.sh"

# GitHub pastes an expression into the script's text, where an input would become code.
# shellcheck disable=SC2016
expect 1 "" grep -E '^ *run:.*(\$\{\{|[|>]-?$)' "$source_folder/action.yml"

export GITHUB_ACTIONS=true RUNNER_TEMP=$work/temp GITHUB_WORKSPACE=$work/checkout \
    GITHUB_OUTPUT=$work/outputs GITHUB_PATH=$work/path GITHUB_STEP_SUMMARY=$work/summary
export INPUT_GAME="-a game" INPUT_ROUTES=routes INPUT_OUT=foothold-out INPUT_ARCHIVE=$3 INPUT_ARGUMENTS

step() {
    bash "$source_folder/scripts/action.sh" "$1"
}

output() {
    sed -n "s/^$1=//p" "$GITHUB_OUTPUT"
}

# push ARGUMENTS: a new checkout with no routes. What the action would cache stays in $RUNNER_TEMP.
push() {
    INPUT_ARGUMENTS=$1
    rm -rf -- ./*
    cp -R "$work/game" "./$INPUT_GAME"
    : >"$GITHUB_OUTPUT"
    : >"$GITHUB_STEP_SUMMARY"
    step plan
}

copy_game game
rm -r game/routes
cp "$build_folder/puff.so" game
mkdir checkout
cd checkout

push "--only reach --level 'levels/1.tmx'"
expect 0 "foothold 0." step install
test -x "$(<"$GITHUB_PATH")/foothold"
expect 0 "PASS reach" step check
[[ $(output status) == 0 && $(output has-routes) == true && $(output has-report) == true ]]
test -s "$(output routes-path)"

# Only the cached route knows what ROOF was. A red run keeps it for the next.
for _ in first second; do
    push "--only=reach --set ROOF=80 --budget 1M"
    expect 1 "::error file=-a game/levels/1.tmx" step check
    grep -q "was -100" foothold-out/results.json
    grep -q levels/1.tmx "$GITHUB_STEP_SUMMARY"
    [[ $(output status) == 1 && $(output has-routes) == true && $(output has-report) == true ]]
done
REPORT_URL=the-address step link
grep -qF "(the-address)" "$GITHUB_STEP_SUMMARY"

# A committed route goes before a cached one, even if it is damaged.
push "--only reach"
mkdir "./$INPUT_GAME/routes"
echo mine >"./$INPUT_GAME/routes/levels--1.tmx.replay"
expect 2 "mend or delete this saved route" step check
grep -q "could not check" "$GITHUB_STEP_SUMMARY"
[[ -z $(output has-routes) ]]

push "--only doctor"
expect 0 "PASS doctor" step check
push "--only reach"
INPUT_ROUTES='' expect 0 "PASS reach" step check
test ! -e "./$INPUT_GAME/routes"
rm "$(output routes-path)"
INPUT_ROUTES=elsewhere expect 0 "has none to cache" step check

# shellcheck disable=SC2016
push '--level "$(touch planted) *"'
# shellcheck disable=SC2016
expect 2 '$(touch planted) *' step check
test ! -e planted
INPUT_ARGUMENTS="--level 'open" expect 2 "a quote is not closed" step check
INPUT_OUT=$'a\n::b' expect 2 '"a%0A::b" must be a plain name' step plan
INPUT_GAME=nowhere expect 2 '"nowhere" does not exist' step plan
INPUT_ARCHIVE=nothing expect 2 'there is no file "nothing"' step install
INPUT_ARCHIVE=$work/game/puff.c expect 2 "is not a Foothold that runs here" step install
