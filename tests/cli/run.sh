#!/usr/bin/env bash
# Runs whose answers are known, and what the summary says of them.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

printf 'x,vx\n0,1\n' >free.csv

# The default job takes flags.
kickdrift run --steps 1 --json >default.json
same "$(field bodies <default.json)" 1000000
same "$(field digest <default.json)" \
    "$(digest run --generate disc:n=1e6,seed=1 --force galaxy --dt 0.5 --steps 1 --threads 1)"

cloud=(run --generate 'cloud:n=1500,seed=7' --force kepler:gm=1 --dt 0.01 --steps 50)
kickdrift "${cloud[@]}" --json >cloud.json
for backend in $(kickdrift info | sed -n 's/^backends//p'); do
    kickdrift "${cloud[@]}" --backend "$backend" --threads 3 --json >backend.json
    same "$(field backend <backend.json)" "$backend"
    same "$(field digest <backend.json)" "$(field digest <cloud.json)"
done
same "$(field steps <cloud.json) $(field t <cloud.json) $(field ok <cloud.json)" '50 0.5 1500'
holds "abs($(field body_steps_per_second <cloud.json) * $(field seconds <cloud.json) - 75000) < 1"
exits 0 "^digest +$(field digest <cloud.json)$" kickdrift "${cloud[@]}"
[[ ! -s stdout.txt ]] || fail "the summary belongs on standard error"
! grep -q left stderr.txt || fail "the progress bar is for terminals"

# Explicit Euler multiplies an oscillator's energy by 1 + (omega dt)^2 at each step.
printf 'x,vx,w\n1,0,3\n1,0,1\n1,0,2\n' >springs.csv
kickdrift run springs.csv --force spring:omega=@w --method euler --dt 0.25 --steps 1 --json >euler.json
same "$(field energy_error_median <euler.json) $(field energy_error_worst <euler.json)" '0.25 0.5625'
same "$(kickdrift run free.csv --force drag:linear=1 --method rk4 --dt 1 --steps 1 --json |
    field energy_error_median)" null
total=$(kickdrift run "$reference/asteroids.initial.csv" --force gravity --dt 0.01 --steps 100 --json |
    field energy_error_total)
holds "$total > 0 && $total < 1e-4"

# An energy of 0 is measured against its terms: a parabola's, a fall from rest, and two sources that just escape.
# small_error KEY CSV FLAG...
small_error() {
    local error
    error=$(printf '%b' "$2" | kickdrift run - "${@:3}" --dt 0.01 --steps 100 --json | field "$1")
    [[ $error != null ]] || fail "there is no $1"
    holds "$error > 0 && $error < 1e-4"
}
small_error energy_error_worst 'x,y,vx,vy\n2,0,0,1\n2,0,0,1.0000001\n' --force kepler
small_error energy_error_median 'x,y,vx,vy\n2,0,0,1\n' --force kepler
small_error energy_error_worst 'x,vx\n0,1e-9\n' --force uniform:ax=0.3
small_error energy_error_total 'x,y,vx,vy,gm\n1,0,0,1,2\n-1,0,0,-1,2\n' --force gravity
# A fast body's kinetic energy is about its momentum, 1e5, and no potential cancels it: Euler's error stays whole.
same "$(printf 'x,vx\n0,1e5\n' | kickdrift run - --force relativistic:c=1 --force spring:omega=100 --method euler --dt 1 \
    --steps 1 --precision float64 --json | field energy_error_worst | cut -c1-6)" 0.0500

# Backward, and an end between two steps.
kickdrift run free.csv --dt -0.125 --steps 8 -o back.csv --json >back.json
same "$(column x back.csv) $(field t <back.json)" '-1 -1.0'
kickdrift run free.csv --dt 0.3 --until 1 --precision float64 -o end.csv
holds "abs($(column x end.csv) - 1) < 1e-15"

# A dt per body.
printf 'x,vx,h\n0,1,0.5\n0,1,0.25\n' >steps.csv
kickdrift run steps.csv --dt @h --steps 4 --t0 10 -o each.csv --json >each.json
same "$(column t each.csv) $(field t <each.json) $(field steps <each.json)" '12 11 null 4'
kickdrift run steps.csv --dt @h --until 2 -o each.csv --json >each.json
same "$(column x each.csv) $(field t <each.json) $(field steps <each.json)" '2 2 2.0 null'

# A first-order system has positions only, and numbered axes keep their names.
printf 'x,y,z\n1,1,1\n' | kickdrift run - --force lorenz --method rk4 --dt 0.01 --steps 5 -o lorenz.csv
same "$(head -n 1 lorenz.csv)" x,y,z,t,status
same "$(printf 'v0,x1,x0,v1\n1,0,0,2\n' | kickdrift run - --dt 1 --steps 3 -o -)" $'x0,x1,v0,v1,t,status\n3,6,1,2,3,ok'

# Stops, walls, tracking and a tolerance.
printf 'x,vx\n2,1\n2,-1\n2,0\n' >three.csv
kickdrift run three.csv --dt 0.5 --steps 8 --stop-beyond 3.25 --stop-within 1.25 --track rmax -o stops.csv
same "$(column status stops.csv) $(column t stops.csv) $(column rmax stops.csv)" \
    'escaped collided ok 1.25 0.75 4 3.25 2 2'
kickdrift run three.csv --dt 0.5 --steps 5 --box 0:4 -o walls.csv
same "$(column x walls.csv)" '0.5 3.5 2'
kickdrift run three.csv --dt 0.5 --steps 5 --box 0:4 --boundary reflect -o walls.csv
same "$(column x walls.csv) $(column vx walls.csv)" '3.5 0.5 2 -1 1 0'
tolerance=(run free.csv --force spring:omega=1 --dt 0.5 --until 2 --precision float64 --tolerance 1e-6 -o fine.csv)
kickdrift "${tolerance[@]}"
holds "abs($(column x fine.csv) - sin(2)) < 3e-6 && $(column error fine.csv) <= 1e-6 && $(column dt fine.csv) < 0.5"
exits 0 'warning: 1 of 1 .* unconverged' kickdrift "${tolerance[@]}" --max-halvings 2

# A non-finite body warns, disturbs no other, and reads back.
printf 'x,vx\n0,0\n1,0\n' >centre.csv
exits 0 'warning: 1 of 2 .* nonfinite' kickdrift run centre.csv --force kepler:gm=1 --dt 0.1 --steps 2 -o nan.csv
kickdrift run nan.csv --dt 1 --steps 0 -o again.csv
same "$(column status again.csv)" 'nonfinite ok'
cmp nan.csv again.csv

# An output is a valid input with the same bits, and may replace its own input.
for precision in float32 float64; do
    kickdrift "${cloud[@]}" --precision $precision --steps 20 -o half.csv
    same "$(digest run half.csv --force kepler:gm=1 --dt 0.01 --steps 30 --precision $precision -o half.csv)" \
        "$(digest "${cloud[@]}" --precision $precision)"
done

no_partial_files
