#!/usr/bin/env bash
# Every bundled force passes `kickdrift check`, and this machine passes `kickdrift verify`.
# shellcheck source=tests/cli/common.sh
source "${srcdir:?}/tests/cli/common.sh"

for law in "$root"/forces/*.c; do
    kickdrift check "$(basename "$law" .c)"
done

kickdrift verify >verify.txt
same "$(grep -c '^ok ' verify.txt)" 17
grep -q '4.001 3.995 3.986' verify.txt
refuses 2 'plot' verify --fast

# It computes its figures: with another law under the name of spring, they are wrong.
mkdir swapped
cp "${KICKDRIFT_PLUGIN_PATH%%:*}/pendulum.so" swapped/spring.so
KICKDRIFT_PLUGIN_PATH=$PWD/swapped refuses 1 'checks failed' verify
grep -q '^FAIL .*order 2' stdout.txt

if command -v gnuplot; then
    kickdrift verify --plot proofs.svg
    grep -q 'Energy of a spring' proofs.svg
fi
