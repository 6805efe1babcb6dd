# shellcheck shell=bash
# A game of each kind, for the tests of each way to install Foothold. user.sh comes first.
PATH=${source_folder:?}/build/deps/bin:$PATH

# One row a kind: the example that it is copied from, and a level that has a saved route.
declare -A example_of=([module]=cave [browser]=canvas [godot]=godot [love]=love [pygame]=pygame [program]=sdl)
declare -A level_of=([module]=1 [browser]=meadow [godot]=levels/meadow.tscn [love]=1 [pygame]=steps [program]=1)

# copy_kind KIND HEADERS: builds it in "games/a KIND".
copy_kind() {
    local folder="games/a $1" flags
    mkdir -p games
    cp -R "$source_folder/examples/${example_of[$1]}" "$folder"
    sed -i 's|\.\./\.\./build/||' "$folder/foothold.ini"
    case $1 in
    module) cc -shared -fPIC -ffp-contract=off -I "$2" "$folder/adapter.c" -o "$folder/cave.so" -lm ;;
    program)
        read -ra flags < <(pkg-config --cflags --libs sdl2)
        cc -g "$folder/game.c" "${flags[@]}" -o "$folder/sdl-game"
        ;;
    esac
}

# check_kind KIND FOOTHOLD...: its level is finished, and the report is whole.
check_kind() {
    local kind=$1
    shift
    expect 0 "PASS reach" "$@" check "games/a $kind" --only reach --level "${level_of[$kind]}" \
        --out "out/$kind"
    grep -q '</html>' "out/$kind/report.html"
    echo "checked: $kind"
}

# Whether this machine and this build can run a kind.
has_kind() {
    case $1 in
    browser) has_javascript ;;
    godot) command -v godot ;;
    love) command -v love ;;
    pygame) /usr/bin/python3 -c 'import importlib.util as u; exit(not u.find_spec("pygame"))' ;;
    program) [[ -f ${build_folder:?}/foothold-program.so ]] && pkg-config --exists sdl2 ;;
    esac &>/dev/null
}

# check_each_kind HEADERS FOOTHOLD...
check_each_kind() {
    local kind headers=$1
    shift
    for kind in "${!example_of[@]}"; do
        if ! has_kind "$kind"; then
            echo "there is nothing here to run a $kind game"
            [[ -z ${FOOTHOLD_NEED_ENGINES:-} ]]
        elif [[ $kind == godot ]]; then
            # An import takes ten seconds, and this project needs none.
            mkdir -p games
            cp -R "$source_folder/tests/godot/host" "games/a godot"
            printf '[game]\ngodot = .\nadapter = adapter.gd\n[check]\nbudget = 2k\n' >"games/a godot/foothold.ini"
            level_of[godot]=plain
            check_kind godot "$@"
        else
            copy_kind "$kind" "$headers"
            check_kind "$kind" "$@"
        fi
    done
}
