#!/usr/bin/env bash
# Plugins and laws of every release still run.
# shellcheck source=tests/cli/common.sh
source "${srcdir:?}/tests/cli/common.sh"

read -ra compiler <<<"${CC:?}"
printf 'x,vx,k\n1,2,3\n1,2,5\n' >bodies.csv
for release in "$root"/tests/frozen/*/; do
    "${compiler[@]}" -shared -fPIC "$release/plugin.c" -o plugin.so
    "$KICKDRIFT_CC" "$release/law.c" -o law.so
    for force in plugin law; do
        for precision in float32 float64; do
            # a = 1 + 4·2 − k − 2/4, then a kick and a drift of a half.
            kickdrift run bodies.csv --force uniform:ax=1 --force "./$force.so:ramp=4,stiffness=@k" --t0 2 --dt 0.5 \
                --steps 1 --method symplectic-euler --precision $precision -o end.csv
            same "$(column vx end.csv) $(column x end.csv)" "4.75 3.75 3.375 2.875"
        done
    done
done
