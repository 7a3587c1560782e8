#!/usr/bin/env bash
# The decimal mark is a point in every locale.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

localedef -i de_DE -f ISO-8859-1 ./de_DE || skip "the de_DE locale cannot be built; on Debian, install locales"
in_german() {
    env LOCPATH="$PWD" LC_ALL=de_DE "$@"
}
same "$(in_german locale decimal_point)" ,

printf 'x,vx\n0.25,1\n' >in.csv
in_german "${command[@]}" run in.csv --dt 0.5 --steps 1 -o out.csv --json >summary.json
same "$(column x out.csv) $(field t <summary.json)" '0.75 0.5'
