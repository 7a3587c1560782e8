#!/usr/bin/env bash
# Closest approaches and collisions, by row and by name.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# The sources are too light to bend a path. One body hits each, and one passes at a distance of 2.
cat >sky.csv <<'END'
name,x,y,z,vx,vy,vz,gm,radius
passer,-10,12,0,1,0,0,0,
Sun,0,0,0,0,0,0,1e-20,1
early,-5,0,0,1,0,0,0,
"Tycho, ""B""",0,10,0,0,0,0,1e-20,0.5
late,-8,10,0,1,0,0,0,
END
sed '1s/name/label/' sky.csv >nameless.csv
planet='Tycho, "B"'

# approaches_hold BOUND FLAG...: the bound is on the time of a collision.
approaches_hold() {
    local flags=(--force gravity --until 20 "${@:2}")
    kickdrift run nameless.csv "${flags[@]}" --stop-within @radius --track closest:3 -o rows.csv
    same "$(column hit rows.csv)" '-1 -1 1 -1 3'
    same "$(column status rows.csv)" 'ok ok collided ok collided'
    cells_near t rows.csv "$1" 20 20 4 20 7.5
    holds "abs($(column closest rows.csv | cut -d' ' -f1) - 2) < 1e-9"
    holds "abs($(column closest_t rows.csv | cut -d' ' -f1) - 10) < 1e-6"
    kickdrift run sky.csv "${flags[@]}" --stop-within @radius -o named.csv
    grep -q ',Sun,collided,early,' named.csv
    grep -q ',"Tycho, ""B""",collided,late,' named.csv
    grep -q ',,ok,passer,' named.csv
    printf '{"track": ["closest:%s"]}' "${planet//\"/\\\"}" >job.json
    kickdrift run --job job.json sky.csv "${flags[@]}" --stop-within @radius -o by_name.csv
    same "$(column closest by_name.csv)" "$(column closest rows.csv)"
    kickdrift run sky.csv "${flags[@]}" --stop-within @radius --track closest:Sun,closest:3 -o both.csv
    holds "abs($(column closest_Sun both.csv | cut -d' ' -f1) - 12) < 1e-9"
    holds "abs($(column closest_3 both.csv | cut -d' ' -f1) - 2) < 1e-9"
}
fixed=(--dt 0.3 --precision float64)
approaches_hold 0.3 "${fixed[@]}"
approaches_hold 1e-9 --method adaptive

sky=(run sky.csv --force gravity --until 20 "${fixed[@]}")
if [[ -n ${HAVE_HDF5:-} ]]; then
    kickdrift "${sky[@]}" --stop-within @radius -o named.h5
    kickdrift run named.h5 --dt 1 --steps 0 -o read.csv
    grep -q ',collided.*,Sun,early,' read.csv
fi

refuses 2 "'Moon' is neither.*1 \(Sun\), 3 \(Tycho" "${sky[@]}" --track closest:Moon
refuses 2 "'0' is neither" "${sky[@]}" --track closest:0
refuses 2 "closest needs a source's row or name" "${sky[@]}" --track closest
refuses 2 'needs a source' run sky.csv --force kepler --dt 1 --steps 1 --track closest:Sun
refuses 1 "no column 'size'" "${sky[@]}" --stop-within @size
sed 's/^Sun/3/' sky.csv >numbered.csv
refuses 2 'could mean the source in row 1 or in row 3' run numbered.csv --force gravity --dt 1 --steps 1 --track closest:3
sed 's/,0.5$/,-0.5/' sky.csv >negative.csv
refuses 1 'line 5.*must not be negative' run negative.csv --force gravity --dt 1 --steps 1 --stop-within @radius

# All 64 clones pass close by the Earth, which a fixed step cannot follow.
exits 0 'of 69 bodies ended with the status encounter.*--method adaptive' \
    kickdrift run "$reference/encounters.initial.csv" --force gravity --precision float64 --dt 0.002 --until 10 --json
holds "$(field encounter <stdout.txt) >= 60"

# A comet falls into the Sun after half its period. The step cannot follow that, and the stop does not hide it.
printf '%s\n' gm,radius,a,e,inc,node,peri,mean_anomaly 39.476926,0.00465,,,,,, 0.037692,0.0005,5.2,0.05,0,0,0,0 \
    0,0,3,0.999,0,0,0,180 >grazer.csv
kickdrift run grazer.csv --force gravity --method wisdom-holman --dt 0.1 --until 100 --stop-within @radius -o grazed.csv
same "$(column status grazed.csv)" 'ok ok collided+encounter'
cells_near t grazed.csv 0.01 100 100 'sqrt(27) / 2'
