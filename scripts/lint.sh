# shellcheck shell=bash
# The linters behind ./dev lint. None of them changes a file.

godot_program=${engines_folder:?engines.sh comes first}/bin/godot
luals_folder=$engines_folder/lua-language-server
python_tools=$engines_folder/python-tools
actionlint_folder=$engines_folder/actionlint

# files_under [PATH...]: each file there that git does not ignore, and each that is named outright.
# The names end in NULs.
files_under() {
    local path
    for path in "${@:-.}"; do
        if [[ -f $path ]]; then
            printf '%s\0' "$path"
        elif [[ -e .git ]] && git ls-files -z --cached --others --exclude-standard -- "$path"; then
            continue
        else
            find "$path" \( -name build -o -name node_modules -o -name .git \) -prune \
                -o -type f -print0
        fi
    done
}

is_shell_script() {
    [[ $1 == *.sh ]] || { [[ -x $1 ]] && head -n 1 "$1" | grep -Eaq '^#!.*[/ ](ba)?sh\b'; }
}

# tidy_one BUILD_FOLDER FILE: prints nothing for a clean file, and the rest in one piece.
tidy_one() {
    local output options=(-p "$1" --quiet --extra-arg=-Wno-unknown-warning-option)
    # The analyzer's default of 225000 steps a function takes most of the time of a CI run.
    local argument
    options+=("--extra-arg=-idirafter$unstable_headers")
    for argument in -Xclang -analyzer-config -Xclang max-nodes=20000; do
        options+=("--extra-arg=$argument")
    done
    if [[ $2 == *.h || $2 == *.hpp ]]; then options+=(--extra-arg=-Wno-unused-function); fi
    output=$(clang-tidy "${options[@]}" "$2" 2>&1) && return
    grep -Ev '^[0-9]+ warnings? generated' <<<"$output"
    return 1
}

# tidy BUILD_FOLDER JOBS FILE...
tidy() {
    local folder=$1 at_once=$2
    shift 2
    # raylib and SDL3 are only among the engines. clang-tidy works in another folder.
    unstable_headers=$(realpath -m "$engines_folder/unstable/usr/include")
    export unstable_headers
    if [[ ! -f $unstable_headers/raylib.h ]] && grep -qE '<(raylib\.h|SDL3/)' "$@"; then
        set_up_engines || return
    fi
    export -f tidy_one
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$at_once" bash -c 'tidy_one "$@"' tidy "$folder"
}

# nearest_folder_with NAME FILE: prints the nearest one above FILE, or else a dot.
nearest_folder_with() {
    local folder
    folder=$(dirname "$2")
    until [[ -f $folder/$1 || $folder == [./] ]]; do folder=$(dirname "$folder"); done
    if [[ -f $folder/$1 ]]; then echo "$folder"; else echo .; fi
}

# type_check FILE...: runs tsc once for each tsconfig.json that is the nearest to one of them.
type_check() {
    local file folder status=0
    local -A folders=()
    for file in "$@"; do folders[$(nearest_folder_with tsconfig.json "$file")]=1; done
    for folder in "${!folders[@]}"; do
        node_modules/.bin/tsc --project "$folder" || status=1
    done
    return "$status"
}

# type_check_godot FOLDER: its scripts, in a copy, since Godot writes into a project. If the folder is no
# project, only its own scripts are copied, into an empty one.
type_check_godot() {
    local work output status=0
    work=$(mktemp -d)
    local godot=(env HOME="$work" XDG_{CACHE,CONFIG,DATA}_HOME="$work" timeout 300
        "$godot_program" --headless --path "$work/project")
    if [[ -f $1/project.godot ]]; then
        cp -R "$1" "$work/project"
        "${godot[@]}" --import &>/dev/null || true # what it failed at shows below
    else
        mkdir "$work/project"
        cp "$1"/*.gd "$work/project"
        echo config_version=5 >"$work/project/project.godot"
    fi
    output=$("${godot[@]}" --no-header --script "$PWD/scripts/type_check.gd" 2>&1) || status=1
    if ((status)); then
        grep -Ev '^ +(GDScript backtrace|\[[0-9]+\] )' <<<"${output//res:\/\//$1/}"
    fi
    rm -rf "$work"
    return "$status"
}

# check_gdscript FILE...: checks the project that each is in, or else its folder.
check_gdscript() {
    local file folder status=0
    local -A folders=()
    for file in "$@"; do
        folder=$(nearest_folder_with project.godot "$file")
        if [[ $folder == . ]]; then folder=$(dirname "$file"); fi
        folders[$folder]=1
    done
    for folder in "${!folders[@]}"; do type_check_godot "$folder" || status=1; done
    return "$status"
}

# type_check_lua FILE...: checks each folder of them, with the types in include/foothold.
type_check_lua() {
    local file folder work output status=0
    local -A folders=()
    if [[ ! -x $luals_folder/bin/lua-language-server ]]; then
        from_conda lua-language-server "$luals_folder"
    fi
    if [[ ! -x $luals_folder/bin/lua-language-server ]]; then
        echo "dev: Lua's types need lua-language-server; put micromamba, mamba or conda on the PATH" >&2
        return 1
    fi
    # The glue of every kind sees the types of the API that it shares.
    for file in "$@"; do
        if [[ $file == examples/* ]]; then folders[$(dirname "$file")]=1; else folders[src/target]=1; fi
    done
    work=$(mktemp -d)
    for folder in "${!folders[@]}"; do
        sed "s|\"include/|\"$PWD/include/|" .luarc.json >"$work/luarc.json"
        output=$("$luals_folder/bin/lua-language-server" --check "$folder" --check_format pretty \
            --configpath "$work/luarc.json" --logpath "$work" --metapath "$work" 2>&1) && continue
        tr '\r' '\n' <<<"$output" | grep -Ev '^(Initializing|[>=]+ [0-9]| *$)'
        status=1
    done
    rm -rf "$work"
    return "$status"
}

# check_python FILE...: ruff on each, and mypy on the glue and on the example, with pygame's types.
check_python() {
    local bin=$python_tools/bin status=0
    local mypy=("$bin/mypy" --strict --no-error-summary --cache-dir build/mypy)
    [[ -x $bin/mypy ]] || from_conda ruff "$python_tools" mypy pygame
    if [[ ! -x $bin/mypy ]]; then
        echo "dev: Python needs ruff and mypy; put micromamba, mamba or conda on the PATH" >&2
        return 1
    fi
    "$bin/ruff" format --quiet --diff "$@" || status=1
    "$bin/ruff" check --quiet "$@" || status=1
    if [[ " $*" == *" src/"* ]]; then "${mypy[@]}" src/target/pygame/glue || status=1; fi
    if [[ " $*" == *" examples/"* || " $*" == *" include/"* ]]; then
        MYPYPATH=include/foothold "${mypy[@]}" examples/pygame || status=1
    fi
    return "$status"
}

# action_as_workflow: action.yml as a reusable workflow, since actionlint reads no action's steps.
action_as_workflow() {
    printf 'on:\n  workflow_call:\n    inputs:\n'
    sed -n '/^inputs:/,/^$/s/^  \([a-z-]*\):$/      \1: {type: string}/p' action.yml
    printf 'jobs:\n  action:\n    runs-on: ubuntu-latest\n    outputs:\n'
    sed -n '/^outputs:/,/^$/{s/^  \([a-z-]*:\)$/      \1/p; s/^    value:/       /p}' action.yml
    sed -n '/^  steps:/,$s/^/  /p' action.yml
}

# check_workflows: the action, and the sample workflows in a repository that has it where they say.
check_workflows() {
    local actionlint work status=0
    actionlint=$(realpath -m "$actionlint_folder/bin/actionlint")
    [[ -x $actionlint ]] || from_conda actionlint "$actionlint_folder"
    if [[ ! -x $actionlint ]]; then
        echo "dev: workflows need actionlint; put micromamba, mamba or conda on the PATH" >&2
        return 1
    fi
    work=$(mktemp -d)
    mkdir -p "$work"/{.git,.github/{workflows,foothold}}
    cp docs/github-*.yml "$work/.github/workflows"
    cp action.yml "$work/.github/foothold"
    action_as_workflow >"$work/.github/workflows/action-steps.yml"
    (cd "$work" && "$actionlint" -no-color) || status=1
    rm -rf "$work"
    return "$status"
}

# lint BUILD_FOLDER JOBS [PATH...]
lint() {
    local folder=$1 at_once=$2 file code=() units=() scripts=() javascript=() typed=() failed=()
    local gdscript=() lua=() typed_lua=() python=() workflows=()
    shift 2
    while IFS= read -r -d '' file; do
        [[ -f $file ]] || continue
        file=${file#./}
        case $file in
        *.c | *.cc | *.cpp) code+=("$file") units+=("$file") ;;
        *.h | *.hpp)
            code+=("$file")
            # Otherwise clang-tidy reads a header through the files that include it.
            if [[ " $* " == *" $file "* ]]; then units+=("$file"); fi
            ;;
        src/*.js | src/*.mjs | examples/*.js | examples/*.mjs)
            javascript+=("$file") typed+=("$file")
            ;;
        src/*.d.ts | include/*.d.ts) typed+=("$file") ;;
        *.js | *.mjs) javascript+=("$file") ;;
        src/*.gd | examples/*.gd | scripts/*.gd) gdscript+=("$file") ;;
        src/*.lua | examples/*.lua | include/*.lua) lua+=("$file") typed_lua+=("$file") ;;
        *.lua) lua+=("$file") ;;
        *.py | *.pyi) python+=("$file") ;;
        action.yml | docs/github-*.yml) workflows+=("$file") ;;
        *) if is_shell_script "$file"; then scripts+=("$file"); fi ;;
        esac
    done < <(files_under "$@")

    if ((${#code[@]})); then
        clang-format --dry-run --Werror "${code[@]}" || failed+=(clang-format)
    fi
    if ((${#units[@]})); then tidy "$folder" "$at_once" "${units[@]}" || failed+=(clang-tidy); fi
    if ((${#scripts[@]})); then
        shellcheck --external-sources "${scripts[@]}" || failed+=(shellcheck)
    fi
    if ((${#javascript[@]} + ${#typed[@]})); then set_up_node || exit 2; fi
    if ((${#javascript[@]})); then
        node_modules/.bin/eslint --max-warnings 0 --no-warn-ignored "${javascript[@]}" ||
            failed+=(eslint)
    fi
    if ((${#typed[@]})); then type_check "${typed[@]}" || failed+=(tsc); fi
    if ((${#gdscript[@]})); then
        [[ -x $godot_program ]] || set_up_engines || exit 2
        check_gdscript "${gdscript[@]}" || failed+=(godot)
    fi
    if ((${#lua[@]})); then luacheck --quiet --no-color "${lua[@]}" || failed+=(luacheck); fi
    if ((${#typed_lua[@]})); then type_check_lua "${typed_lua[@]}" || failed+=(lua-language-server); fi
    if ((${#python[@]})); then check_python "${python[@]}" || failed+=(python); fi
    if ((${#workflows[@]})); then check_workflows || failed+=(actionlint); fi

    if ((${#failed[@]})); then
        echo "lint: failed: ${failed[*]}" >&2
        return 1
    fi
    echo "lint: clean (C and C++ files: ${#code[@]}, JavaScript files: ${#javascript[@]}," \
        "GDScript files: ${#gdscript[@]}, Lua files: ${#lua[@]}, Python files: ${#python[@]}," \
        "shell scripts: ${#scripts[@]}, workflows: ${#workflows[@]})"
}
