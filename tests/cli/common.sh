# shellcheck shell=bash
# What the tests of the command share. Each test runs in an empty folder of its own.
set -Eeuo pipefail
trap 'echo "FAILED at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR

root=$(cd "${srcdir:?}" && pwd)
# shellcheck disable=SC2034 # the tests use them
data=$root/tests/cli/data reference=$root/tests/reference
read -ra command <<<"${KICKDRIFT:?}"

scratch=$(mktemp -d)
clean_up() {
    local job
    for job in $(jobs -pr); do kill -KILL "$job" || true; done
    rm -rf "$scratch"
}
trap clean_up EXIT
cd "$scratch"

kickdrift() {
    "${command[@]}" "$@"
}

fail() {
    echo "FAILED near line ${BASH_LINENO[*]}: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# same ACTUAL EXPECTED
same() {
    [[ -n $1 && $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# holds CONDITION: arithmetic, as awk reads it. awk would take a word or a missing operand for 0.
holds() {
    local no_number='nan|inf|null|(^|[(])[ )]'
    [[ ! ${1,,} =~ $no_number ]] || fail "a number is missing or not finite in: $1"
    LC_ALL=C awk "function abs(x) { return x < 0 ? -x : x } BEGIN { exit !($1) }" || fail "not true: $1"
}

# near ACTUAL EXPECTED [BOUND]
near() {
    holds "abs($1 / ($2) - 1) < ${3-1e-12}"
}

# exits STATUS PATTERN COMMAND...: the command ends so, and its standard error matches.
exits() {
    local status=0
    "${@:3}" >stdout.txt 2>stderr.txt || status=$?
    if [[ $status != "$1" ]] || ! grep -Eq -- "$2" stderr.txt; then
        fail "${*:3} gave $status and '$(cat stderr.txt)', expected $1 and '$2'"
    fi
}

# refuses STATUS PATTERN ARGUMENT...
refuses() {
    exits "$1" "$2" kickdrift "${@:3}"
}

# field KEY: a value of the JSON summary on standard input.
field() {
    sed -n "s/^ *\"$1\": \"\{0,1\}\([^\",]*\).*/\1/p" | tail -n 1
}

digest() {
    kickdrift "$@" --json | field digest
}

# column NAME FILE: its cells on one line. The name is without any unit.
column() {
    awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name || index($i, name " (") == 1) c = i; next }
        c { printf "%s%s", (NR > 2 ? " " : ""), $c }' "$2"
}

# cells_near NAME FILE BOUND EXPECTED...: each cell of a column, against arithmetic that may use pi.
cells_near() {
    local -a cells sums=("${@:4}")
    local i
    read -ra cells <<<"$(column "$1" "$2")"
    same "${#cells[@]} cells in $1" "${#sums[@]} cells in $1"
    for i in "${!cells[@]}"; do
        [[ ${cells[i]} == *[0-9] ]] || fail "$1 has '${cells[i]}', which is no finite number"
        holds "abs(${cells[i]} - (${sums[i]//pi/3.141592653589793})) <= $3"
    done
}

# within KIB COMMAND...: no file can grow past that size, so a run stops at a known snapshot.
within() {
    (ulimit -f "$1" && "${@:2}")
}

# wait_for COMMAND...: until it succeeds.
wait_for() {
    local try
    for ((try = 0; try < 6000; try++)); do
        "$@" && return
        sleep 0.01
    done
    fail "gave up waiting for $*"
}

no_partial_files() {
    [[ -z $(find . -name '*.kdk-partial') ]] || fail "a partial file was left"
}
