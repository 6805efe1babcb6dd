#!/bin/sh
# Stands in for Godot in import_test.c. $CASE/answer.sh and $CASE/import.sh add to what it does.
case $2 in
--version | --help)
    version=4.4.1.stable.official help='  --import   Imports.'
    # shellcheck disable=SC1091 # a test writes it
    if [ -f "$CASE/answer.sh" ]; then . "$CASE/answer.sh"; fi
    printf 'a line from a wrapper\n%s\n%s\n' "$version" "$help"
    ;;
--path)
    cd "$3" || exit
    printf x >>"$CASE/imports"
    mkdir -p .godot/imported
    touch "$HOME/settings" "$XDG_CONFIG_HOME/settings"
    echo 'ERROR: Cannot open file that is yet to be imported.'
    # shellcheck disable=SC1091 # a test writes it
    if [ -f "$CASE/import.sh" ]; then . "$CASE/import.sh"; fi
    ;;
esac
