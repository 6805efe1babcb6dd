# shellcheck shell=bash
# For the tests that run a recipe just as the manual prints it.
set -euo pipefail
source_folder=$1
export PATH=$2:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# recipe PAGE FIRST_LINE: the fenced block of that page that begins with that line.
recipe() {
    awk -v first="$2" '$0 == first { found = 1 } found && /^```/ { exit } found' "$source_folder/docs/$1"
}

compile() {
    cc -shared -fPIC -I "$source_folder/include" "$@"
}
