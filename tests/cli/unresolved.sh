#!/usr/bin/env bash
# A row is right, or says that it is not.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

printf 'x,y,vx,vy\n1,0,0,1\n1,0,0,0.1\n' >plunge.csv
printf 't,x,y\n0,0,0\n20,0,0\n' >rest.csv
fixed=(--dt 0.01 --until 10 -o out.csv --json)
for forces in kepler kepler:center=rest.csv 'kepler --force drag:linear=1e-6 --method rk4'; do
    # shellcheck disable=SC2086 # some are several words
    exits 0 '1 of 2 bodies.*unresolved' kickdrift run plunge.csv --force $forces "${fixed[@]}"
    same "$(column status out.csv) $(field unresolved <stdout.txt)" 'ok unresolved 1'
done
same "$(kickdrift run plunge.csv --force kepler --method yoshida4 --dt 1e-5 --until 3 --precision float64 --json | field unresolved)" 0

# The pericentre is at t = 1.12, and a snapshot is marked from then on.
kickdrift run plunge.csv --force kepler --dt 0.01 --at 1,2 -o out.csv >/dev/null 2>&1
same "$(column status out.csv)" 'ok ok ok unresolved'

# A pericentre of 0.0114 is no collision, and a comet's start at its own spoils its period.
printf 'x,y,vx,vy\n1,0,0,0.15\n' >near.csv
kickdrift run near.csv --force kepler --stop-within 0.01 "${fixed[@]}" >/dev/null 2>&1
same "$(column status out.csv)" collided+unresolved
printf 'gm,x,y,vx,vy\n39.4769,0,0,0,0\n0,0.3,0,0,16\n' >comet.csv
kickdrift run comet.csv --force gravity --until 20 --dt 0.005 -o out.csv >/dev/null 2>&1
same "$(column status out.csv)" 'ok unresolved'

# A body does not mark the source that it falls past.
printf 'gm,x,y,vx,vy\n1,0,0,0,0\n0,1,0,0,0.1\n0,1,0,0,1\n' >lone.csv
kickdrift run lone.csv --force gravity "${fixed[@]}" >/dev/null 2>&1
same "$(column status out.csv)" 'ok unresolved ok'

printf 'x,y,z,vx,vy,vz\n0.5,0,0,0,0.01,0\n8,0,0,0,0.23,0\n' >stars.csv
kickdrift run stars.csv --force galaxy --force bar:gm=0.03,a=3.5,omega=0.04 --dt 0.5 --until 1000 -o out.csv >/dev/null 2>&1
same "$(column status out.csv)" 'unresolved ok'

# An orbit of size 1.875 about a point 10¹⁰ away is lost in rounding. It should end where it began.
printf 'gm,x,y,vx,vy\n1,1e10,0,0,0\n0,10000000001.875,0,0,0.2581988897471611\n' >far.csv
kickdrift run far.csv --force gravity --until 62.83185307179586 --estimate-error -o out.csv >/dev/null 2>&1
same "$(column status out.csv)" 'ok unresolved'
holds "$(column error out.csv | cut -d' ' -f2) > 0.1 * abs($(column y out.csv | cut -d' ' -f2)) / 1.875"

# Only an orbit that has turned at both ends has an eccentricity: 1 − v² for these, if they are bound.
printf 'x,y,vx,vy\n1,0,0,1\n1,0,0,0.8\n1,0,0,2\n1,0,-0.01,0.001\n' >kinds.csv
kickdrift run kinds.csv --force kepler --until 1 --track eccentricity -o short.csv >/dev/null
same "$(column eccentricity short.csv | cut -d' ' -f3-)" 'nan nan'
head -n 3 kinds.csv >bound.csv
kickdrift run bound.csv --force kepler --until 20 --track eccentricity -o long.csv >/dev/null
cells_near eccentricity long.csv 1e-8 0 0.36
