# shellcheck shell=bash
# The linters behind ./dev lint. None of them changes a file.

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
    export -f tidy_one
    printf '%s\0' "$@" | xargs -0 -n 1 -P "$at_once" bash -c 'tidy_one "$@"' tidy "$folder"
}

# type_check FILE...: runs tsc once for each tsconfig.json that is the nearest to one of them.
type_check() {
    local file folder status=0
    local -A folders=()
    for file in "$@"; do
        folder=$(dirname "$file")
        until [[ -f $folder/tsconfig.json || $folder == . ]]; do folder=$(dirname "$folder"); done
        folders[$folder]=1
    done
    for folder in "${!folders[@]}"; do
        node_modules/.bin/tsc --project "$folder" || status=1
    done
    return "$status"
}

# lint BUILD_FOLDER JOBS [PATH...]
lint() {
    local folder=$1 at_once=$2 file code=() units=() scripts=() javascript=() typed=() failed=()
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

    if ((${#failed[@]})); then
        echo "lint: failed: ${failed[*]}" >&2
        return 1
    fi
    echo "lint: clean (C and C++ files: ${#code[@]}, JavaScript files: ${#javascript[@]}," \
        "shell scripts: ${#scripts[@]})"
}
