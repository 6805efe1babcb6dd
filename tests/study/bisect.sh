#!/usr/bin/env bash
# The bisect recipe finds the commit that broke a level, past ones that do not build or settle.
# shellcheck source=tests/study/recipe.sh
source "$(dirname "$0")/recipe.sh"
export GIT_CONFIG_GLOBAL=/dev/null GIT_{AUTHOR,COMMITTER}_{NAME=test,EMAIL=test@example.invalid}

git init -q game
cd game
cp "$source_folder/tests/study/stride.c" .
printf 'game.so: stride.c\n\tcc -shared -fPIC -I %q -include tuning.h stride.c -o game.so\n' \
    "$source_folder/include" >Makefile
printf '.PHONY: game.so\n' >>Makefile
printf 'game.so\nfoothold-out\n' >.gitignore

# commit SUBJECT TUNING MODULE BUDGET
commit() {
    echo "$2" >tuning.h
    printf '[game]\nmodule = %s\n[check]\nbudget = %s\n' "$3" "$4" >foothold.ini
    git add -A
    git commit -q --allow-empty -m "$1"
}

commit first '#define HANDICAP 0' game.so 9M
commit harmless '#define HANDICAP 1' game.so 9M
commit culprit '#define HANDICAP 3' game.so 9M
commit 'does not build' 'nonsense' game.so 9M
commit 'status 2' '#define HANDICAP 3' gone.so 9M
commit 'status 3' '#define HANDICAP 3' game.so 5
commit last '#define HANDICAP 4' game.so 9M

recipe blame.md '#!/bin/sh' | sed 's|levels/3.tmx|7|' >../bisect.sh
for skipped in HEAD~1 HEAD~2 HEAD~3; do
    git checkout -q --detach "$skipped"
    status=0
    sh ../bisect.sh >/dev/null 2>&1 || status=$?
    [[ $status == 125 ]]
    git checkout -q -
done
git bisect start HEAD HEAD~6
git bisect run sh ../bisect.sh
[[ $(git log -1 --format=%s refs/bisect/bad) == culprit ]]
