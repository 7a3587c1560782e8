#!/usr/bin/env bash
# The crossings of a section: their values, their files, and resuming.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

cp "$reference/section.initial.csv" orbits.csv
orbits=(run orbits.csv --force henon-heiles:lambda=1 --until 200)
adaptive=(--method adaptive --tolerance 1e-12)
fixed=(--method blanes-moan6 --precision float64 --dt 0.02)

# matches FILE: every crossing of the reference, in its order, and no other.
matches() {
    same "$(head -n 1 "$1") $(wc -l <"$1")" "body_index,t,x,y,vx,vy $(wc -l <"$reference/section.crossings.csv")"
    same "$(grep -c nan "$1" || true)" 0
    holds "$(paste -d, "$1" "$reference/section.crossings.csv" | LC_ALL=C awk -F, 'NR > 1 {
        for (i = 1; i <= 6; i++) if (($i - $(i + 6)) ^ 2 > worst) worst = ($i - $(i + 6)) ^ 2 } END { print sqrt(worst) }') < 1e-7"
}

# section_holds FLAG...: neither the section, nor threads, backends and snapshots change a bit.
section_holds() {
    kickdrift "${orbits[@]}" "$@" --section x=0:up --events one.csv --json >one.json
    matches one.csv
    same "$(field crossings <one.json) $(field digest <one.json)" "486 $(digest "${orbits[@]}" "$@")"
    kickdrift "${orbits[@]}" "$@" --section x=0:up --events - --threads 1 --backend scalar | cmp - one.csv
    # Each snapshot begins another sorted run, so these take more than one pass to merge.
    kickdrift "${orbits[@]}" "$@" --section x=0:up --events - --samples 3001 -o frames.csv | cmp - one.csv
    kickdrift "${orbits[@]}" "$@" --section x=0:up --events - --at -20,30 -o frames.csv | cmp - one.csv

    rm -f run.ckpt*
    exits 1 'cannot write run.ckpt.crossings' within 16 kickdrift "${orbits[@]}" "$@" --section x=0:up --events resumed.csv \
        --samples 9 -o frames.csv --checkpoint run.ckpt --checkpoint-every 1e-9
    [[ ! -e resumed.csv ]] || fail "an unfinished run left its crossings"
    same "$(kickdrift resume run.ckpt --checkpoint-every 100 --json | field crossings)" 486
    cmp one.csv resumed.csv
    rm resumed.csv
    kickdrift resume run.ckpt --events - | cmp - one.csv
}
section_holds "${adaptive[@]}"
section_holds "${fixed[@]}"
refuses 2 'section cannot change' resume run.ckpt --section y=0
truncate -s -8 run.ckpt.crossings
refuses 1 'run.ckpt.crossings is truncated' resume run.ckpt

# x = cos t and x = sin t, which starts on the surface. Up is rising with time, whichever way the run goes.
printf 'x,vx\n1,0\n0,1\n' >springs.csv
springs=(run springs.csv --force spring:omega=1 "${adaptive[@]}")
kickdrift "${springs[@]}" --until 7 --section x=0 --events both.csv
same "$(column body_index both.csv)" '0 0 1 1'
cells_near t both.csv 1e-10 pi/2 3*pi/2 pi 2*pi
kickdrift "${springs[@]}" --until -7 --section x=0:up --events back.csv
cells_near t back.csv 1e-10 -pi/2 -2*pi
kickdrift "${springs[@]}" --units km,s --until 7 --section vx=500m/s:down --events units.csv 2>/dev/null
cells_near t units.csv 1e-10 11*pi/6 pi/3
exits 0 'no body crossed the --section' kickdrift "${springs[@]}" --until 7 --section x=2 --events none.csv
same "$(cat none.csv)" body_index,t,x,vx

printf 'x,y,z\n1,1,20\n' >lorenz.csv
kickdrift run lorenz.csv --force lorenz --method adaptive --until 3 --section z=27:down --events rates.csv
same "$(head -n 1 rates.csv)" body_index,t,x,y,z
holds "abs($(column z rates.csv | cut -d' ' -f2) - 27) < 1e-7"

if [[ -n ${HAVE_HDF5:-} ]]; then
    kickdrift "${orbits[@]}" "${fixed[@]}" --section x=0:up --events one.h5 --threads 1
    kickdrift "${orbits[@]}" "${fixed[@]}" --section x=0:up --events two.h5 --checkpoint h5.ckpt
    cmp one.h5 two.h5
    kickdrift run one.h5 --dt 1 --steps 0 --precision float64 -o read.csv
    for name in body_index y vy; do same "$(column $name read.csv)" "$(column $name one.csv)"; done
    kickdrift "${springs[@]}" --until 7 --section x=2 --events none.h5
    refuses 1 'none.h5 has no bodies' run none.h5 --dt 1 --steps 0
fi

# A plugin is named again on resuming, as a force's is. A line at y = 3 meets a circle of 5 at x = -4 and 4.
cat >ring.c <<'END'
#include <kickdrift/law.h>
KDK_LAW("ring", KDK_DIMENSION(2), "A circle", "x^2 + y^2 = radius^2");
KDK_PARAMETERS((radius, "L", 1, KDK_POSITIVE, "of the circle"));
KDK_EVENT(x, v, t, p) { return x[0] * x[0] + x[1] * x[1] - p.radius * p.radius; }
END
read -ra compile <<<"${KICKDRIFT_CC:?}"
"${compile[@]}" --backends=scalar ring.c -o ring.so
kickdrift check ./ring.so
sed 's/p.radius \* p.radius/p.radius/' ring.c >wrong.c
"${compile[@]}" --backends=scalar wrong.c -o wrong.so
refuses 1 'fails 1 of the checks' check ./wrong.so
grep -q 'radius is declared as L but used as L^2' stdout.txt
printf 'x,y,vx,vy\n-10,3,1,0\n' >line.csv
line=(run line.csv --dt 0.3 --until 30 --precision float64)
kickdrift "${line[@]}" --section ./ring.so:radius=5 --stop-when ./ring.so:radius=5:up --events ring.csv --checkpoint ring.ckpt -o end.csv
cells_near x ring.csv 1e-9 -4 4
cells_near t end.csv 1e-9 14
kickdrift "${line[@]}" --units km,s --section ./ring.so:radius=5000m --events - | sed '1s/ ([^)]*)//g' | cmp - ring.csv
# The job and the library agree on where a path ends.
mkdir a:b=1 && cp ring.so a:b=1
kickdrift "${line[@]}" --units km,s --section ./a:b=1/ring.so:radius=5 --events - | sed '1s/ ([^)]*)//g' | cmp - ring.csv
mv ring.so moved.so
cp moved.so changed.so
echo >>changed.so
refuses 2 'plugin ./ring.so,.*name it again with --stop-when' resume ring.ckpt
refuses 2 'name it again with --section' resume ring.ckpt --stop-when ./moved.so
refuses 2 'section cannot change' resume ring.ckpt --stop-when ./moved.so --section ./moved.so:radius=4
refuses 1 'changed.so has changed' resume ring.ckpt --stop-when ./moved.so --section ./changed.so
kickdrift resume ring.ckpt --stop-when ./moved.so:radius=5:up --section ./changed.so --allow-changed-force --events - | cmp - ring.csv
refuses 2 'event' "${line[@]}" --force ./moved.so

refuses 2 'need somewhere to go' "${line[@]}" --section x=0
refuses 2 'events needs --section' "${line[@]}" --events bad.csv
refuses 2 "section: unknown event 'z=0'.*2 axes have no such column" "${line[@]}" --section z=0 --events bad.csv
refuses 2 "character 4 of the formula, ':upp'" "${line[@]}" --section x=0:upp --events bad.csv
refuses 2 'has a unit, but the run has none' "${line[@]}" --section x=1kpc --events bad.csv
refuses 2 'cannot be both' "${line[@]}" --section x=0 --events bad.csv -o ./bad.csv
refuses 2 'would replace the bodies' "${line[@]}" --section x=0 --events line.csv
refuses 2 'both go to standard output' "${line[@]}" --section x=0 --events - -o -
refuses 2 'both write to standard output' "${line[@]}" --section x=0 --events - --json
refuses 2 'cannot tell the format' "${line[@]}" --section x=0 --events bad.txt
refuses 1 'cannot write none/bad.csv' run line.csv --dt 1 --steps 1e15 --section x=0 --events none/bad.csv
[[ ! -e bad.csv ]] || fail "a refused run wrote a file"
no_partial_files
