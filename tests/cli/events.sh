#!/usr/bin/env bash
# Stops at events, walls, diagnostics and the turning frame.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

adaptive=(--method adaptive --tolerance 1e-12)
fixed=(--method blanes-moan6 --precision float64 --dt 0.002)

# An ellipse of a = 1 and e = 0.5 from its apocentre, and a body that is still falling at the end.
printf 'x,y,vx,vy\n1.5,0,0,0.57735026918962576\n30,0,0,0.1\n' >kepler.csv
printf 'x,vx\n2,0\n' >ball.csv
ball=(run ball.csv --force uniform:ax=-1)

events_hold() {
    kickdrift run kepler.csv --force kepler "$@" --until 10 --stop-when pericenter -o stop.csv --json >stop.json
    same "$(column status stop.csv) $(field stopped <stop.json)" 'stopped ok 1'
    cells_near t stop.csv 1e-9 pi 10
    kickdrift run kepler.csv --force kepler "$@" --until 13 --section apocenter --events far.csv
    cells_near t far.csv 1e-9 2*pi 4*pi
    cells_near x far.csv 1e-9 1.5 1.5
    kickdrift run kepler.csv --force kepler "$@" --until 7 --track eccentricity,pericenters -o tracked.csv
    same "$(column pericenters tracked.csv)" '1 0'
    cells_near rmin_t tracked.csv 1e-7 pi 7
    holds "abs($(column eccentricity tracked.csv | cut -d' ' -f1) - 0.5) < 1e-8"

    kickdrift "${ball[@]}" "$@" --until 3 --box 0:inf --boundary absorb -o absorbed.csv
    same "$(column status absorbed.csv)" escaped
    cells_near t absorbed.csv 1e-9 2
}
events_hold "${adaptive[@]}"
events_hold "${fixed[@]}"

# The ball lands at t = 2 with a speed of 2, leaves with 1, and is at its top a second later.
kickdrift "${ball[@]}" "${adaptive[@]}" --until 3 --box 0:inf --boundary reflect --restitution 0.5 --print-job >job.json
kickdrift run --job job.json -o bounced.csv
cells_near x bounced.csv 1e-9 0.5
kickdrift "${ball[@]}" "${fixed[@]}" --until 3 --box 0:inf --boundary reflect --restitution 0.5 -o bounced.csv --json >bounced.json
cells_near x bounced.csv 0.01 0.5
same "$(field energy_error_worst <bounced.json) $(field unresolved <bounced.json)" 'null 0'
refuses 2 'restitution take some' run --job job.json --track energy
printf 'x,y,vx,vy\n0,0,1,1\n' >channel.csv
for format in ${HAVE_HDF5:+h5} csv; do
    kickdrift run channel.csv --dt 0.5 --until 4.5 --box=-1:1,-inf:inf -o "wrapped.$format"
    kickdrift run "wrapped.$format" --dt 1 --steps 0 -o read.csv
    same "$(column x read.csv) $(column y read.csv)" '0.5 4.5'
done
kickdrift "${ball[@]}" --dt 0.5 --until 3 --box=-inf:9 --boundary reflect -o fallen.csv
cells_near x fallen.csv 0 -2.5
refuses 2 'stop-when is given twice' "${ball[@]}" --until 1 --stop-when x=0 --stop-when x=2
refuses 2 'periodic box.*reflect or absorb' "${ball[@]}" --dt 1 --steps 1 --box 0:inf
refuses 2 "'inf' is not a finite number" "${ball[@]}" --dt 1 --steps 1 --box inf:0
refuses 2 'restitution needs --boundary reflect' "${ball[@]}" --dt 1 --steps 1 --box 0:9 --restitution 0.5
refuses 2 'from 0 to 1, not 1.5' "${ball[@]}" --dt 1 --steps 1 --box 0:9 --boundary reflect --restitution 1.5

# Lorenz's exponent is 0.906. MEGNO tends to 2 on a regular orbit, and grows on a chaotic one.
printf 'x,y,z\n1,1,20\n' >lorenz.csv
kickdrift run lorenz.csv --force lorenz --method adaptive --tolerance 1e-7 --until 5000 --track lyapunov -o lorenz.out.csv
cells_near lyapunov lorenz.out.csv '0.02 * 0.906' 0.906
kickdrift run lorenz.csv --force lorenz --method rk4 --precision float64 --dt 0.01 --until 5000 --track lyapunov -o lorenz.out.csv
cells_near lyapunov lorenz.out.csv '0.02 * 0.906' 0.906
printf 'x,y,vx,vy\n0,0.55,0.2417,0\n0,-0.16,0.4708,0\n' >heiles.csv
kickdrift run heiles.csv --force henon-heiles --method adaptive --until 10000 --track lyapunov -o heiles.out.csv
read -r regular chaotic <<<"$(column megno heiles.out.csv)"
holds "abs($regular - 2) < 0.1 && $chaotic > 20"

bar=(--force galaxy --force 'bar:gm=0.045,a=4,b=0.8,c=0.25,omega=0.04')
kickdrift run "$reference/bar.initial.csv" "${bar[@]}" "${adaptive[@]}" --until 1000 --track jacobi -o bar.csv
worst=$(column jacobi bar.csv | tr ' ' '\n' | LC_ALL=C sort -g | tail -n 1)
holds "$worst > 0 && $worst < 1e-9"
refuses 2 'needs a force that turns' run kepler.csv --force kepler --dt 1 --steps 1 --track jacobi

# A circular orbit of period 2 pi goes round at 1/4 in a frame that turns at 3/4.
printf 'x,y,vx,vy\n1,0,0,1\n' >circle.csv
turning=(run circle.csv --force kepler:pattern_speed=0.75 "${adaptive[@]}" --until 8 --samples 3)
kickdrift "${turning[@]}" --frame turning --section x=0 --events crossed.csv -o turned.csv --checkpoint turned.ckpt --json >turned.json
cells_near x turned.csv 1e-9 1 'cos(1)' 'cos(2)'
cells_near vy turned.csv 1e-9 0.25 'cos(1)/4' 'cos(2)/4'
cells_near t crossed.csv 1e-9 2*pi
same "$(column reference_frame turned.csv) $(column reference_frame crossed.csv)" 'turning turning turning turning'
same "$(field digest <turned.json)" "$(digest "${turning[@]}" -o inertial.csv)"
kickdrift resume turned.ckpt -o - | cmp - turned.csv
for format in csv ${HAVE_HDF5:+h5}; do
    kickdrift resume turned.ckpt -o "turned.$format" --events "crossed.$format"
    for file in turned crossed; do refuses 1 'is in the turning frame' run "$file.$format" --force kepler --dt 1 --steps 1; done
done
refuses 2 'needs a force that turns' run circle.csv --force kepler --dt 1 --steps 1e15 --frame turning
refuses 2 'inertial, turning' run circle.csv --force kepler --dt 1 --steps 1 --frame rotating

# Samples leave the tangent as it is.
kickdrift run circle.csv --force kepler --until 3 --track lyapunov -o ended.csv
kickdrift run circle.csv --force kepler --until 3 --track lyapunov --samples 2 -o sampled.csv
same "$(column lyapunov sampled.csv)" "nan $(column lyapunov ended.csv)"
