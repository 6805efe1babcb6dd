#!/usr/bin/env bash
# The GNU parallel recipe gives the unsharded sweep.
# shellcheck source=tests/study/recipe.sh
source "$(dirname "$0")/recipe.sh"
export PARALLEL_HOME=$work/parallel

compile "$source_folder/tests/study/stride.c" -o game.so
printf '[game]\nmodule = game.so\n' >foothold.ini
recipe shards.md '# For several machines, add --sshlogin HOST1,HOST2.' |
    sed 's/JUMP_V=[^ ]*/AIR=4..12:2/' >run.sh
status=0
bash run.sh || status=$?
[[ $status == 1 ]]
foothold sweep --vary AIR=4..12:2 --out whole || true
cmp foothold-out/sweep.csv whole/sweep.csv
[[ $(wc -l <whole/sweep.csv) == 16 ]]
