#!/usr/bin/env bash
# The lists, the help, and that the manuals name every flag.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

kickdrift --version | grep -E '^kickdrift [0-9]+\.[0-9]+\.[0-9]+$'
refuses 2 'usage: kickdrift'
refuses 2 "unknown command 'walk'; choose from run, resume" walk
kickdrift --help >overview.txt
for name in run resume evaluate plot forces methods info verify check; do
    grep -q "^  $name " overview.txt
    kickdrift "$name" --help >help.txt
    grep -q "^usage: kickdrift $name" help.txt
    while read -r flag; do
        grep -qF -- "$flag" "$root/docs/command.md" || fail "docs/command.md lacks $flag"
        grep -qF -- "${flag//-/\\-}" "$root/cli/kickdrift.1" || fail "the man page lacks $flag"
    done < <(grep -o -- '--[a-z][a-z0-9-]*' help.txt)
done

kickdrift forces | grep '^kepler '
kickdrift forces nfw >nfw.txt
grep -E '^  rs +L +[^ ]+ +\(0, inf\)' nfw.txt
grep -E '^  gm +L\^3/T\^2 ' nfw.txt
kickdrift forces spring | grep -F 'a = -omega^2 x'
kickdrift forces relativistic | grep '^  kind  *a kinetic rule'
kickdrift forces lorenz | grep '^  kind  *the rate of a first-order system'
kickdrift forces dipole | grep '^  kind  *electric and magnetic fields'
kickdrift forces gravity | grep '^  kind  *a force between bodies'
refuses 2 'kepler' forces keppler
kickdrift methods | grep '^verlet (also velocity-verlet, leapfrog)'
kickdrift info | grep '^backends  *scalar'
refuses 2 "unexpected argument 'more'" info more

# shellcheck source=cli/completion/kickdrift
. "$root/cli/completion/kickdrift"
completes() {
    COMP_WORDS=(kickdrift "$@") COMP_CWORD=$#
    _kickdrift kickdrift "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}
same "$(completes res)" resume
same "$(completes run --stop)" '--stop-beyond --stop-when --stop-within'
same "$(completes run --force kep)" kepler
same "$(completes run --method posi)" position-verlet
same "$(completes run --frame t)" turning
same "$(completes run --precision f)" 'float32 float64'
