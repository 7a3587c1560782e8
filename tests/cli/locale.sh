#!/usr/bin/env bash
# The decimal mark is a point in every locale. The command never sets one, so a program that does is tried too.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# Turkish has a decimal comma, and a capital of i that is not I.
localedef -i tr_TR -f ISO-8859-9 ./tr_TR || fail "the tr_TR locale cannot be built; on Debian, install locales"
in_turkish() {
    env LOCPATH="$PWD" LC_ALL=tr_TR "$@"
}
same "$(in_turkish locale decimal_point)" ,

printf 'x,vx\n0.25,1\n' >in.csv
in_turkish "${command[@]}" run in.csv --dt 0.5 --steps 1 -o out.csv --json >summary.json
same "$(column x out.csv) $(field t <summary.json)" '0.75 0.5'

read -ra program <<<"${LIBRARY_TEST:?}"
same "$(in_turkish "${program[@]}" ${HAVE_HDF5:+h5})" 'the decimal mark is ,'
