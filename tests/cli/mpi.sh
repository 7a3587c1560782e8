#!/usr/bin/env bash
# Any number of ranks gives the single process's files.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

[[ -n ${KICKDRIFT_MPI:-} ]] || skip "built without MPI"
launcher=$(command -v "${MPIEXEC:-mpiexec.mpich}" || command -v mpiexec) || skip "mpiexec is missing"
export UCX_TLS=${UCX_TLS:-self,sm}

# on RANKS ARGUMENT...
on() {
    "$launcher" -n "$1" "$KICKDRIFT_MPI" "${@:2}" </dev/null
}

format=csv
[[ -z ${HAVE_HDF5:-} ]] || format=h5

# agrees 'RANKS...' FORMAT ARGUMENT...
agrees() {
    local ranks key
    kickdrift "${@:3}" -o "one.$2" --json >one.json
    for ranks in $1; do
        on "$ranks" "${@:3}" -o "several.$2" --threads 1 --json >several.json
        same "$(field ranks <several.json)" "$ranks"
        cmp "one.$2" "several.$2"
        for key in digest steps t ok energy_error_median energy_error_worst energy_error_total; do
            same "$(field $key <several.json)" "$(field $key <one.json)"
        done
    done
}

# The sources lie first, in the middle and last.
awk 'NR == 3 { middle = $0; next } NR == 4 { last = $0; next } { print } NR == 35 { print middle } END { print last }' \
    "$reference/asteroids.initial.csv" >planets.csv
kickdrift run planets.csv --dt 1 --steps 0 --precision float64 -o "input.$format"
planets=(run "input.$format" --force gravity --dt 0.01 --steps 40 --every 10)

agrees '1 2 3' $format run --generate disc:n=10001 --force galaxy --dt 0.5 --at 1.2,10 --stop-beyond 12 --track rmin
agrees 2 $format run --generate disc:n=50 --force galaxy --at 40,100 --stop-beyond 12 --derivatives vx0,halo_gm
agrees 3 csv run --generate cloud:n=2 --force gravity:gm=0.1 --dt 0.01 --steps 10
agrees 2 $format run planets.csv --potential='-m/r - gm*x; m=39.5, gm=@gm' --until 1 --stop-when 'x*y = 1'
agrees 2 csv run planets.csv --force kepler:gm=39.5 --dt 0.1 --until 1 --precision float64 --tolerance 1e-4
agrees '2 3' $format "${planets[@]}"
agrees 3 csv run --generate plummer:n=5000 --force tree-gravity:softening=0.05 --dt 0.05 --steps 4 --every 2 --stop-beyond 9
# Sources merge, among massless bodies.
kickdrift run --generate plummer:n=60 --dt 1 --steps 0 -o - |
    awk -F, -v OFS=, '{ $NF = NR == 1 ? "gm,radius" : (NR % 3 ? 0.025 : 0) ",0.15"; print }' >swarm.csv
for law in gravity tree-gravity; do
    agrees 2 csv run swarm.csv --force $law --merge --dt 0.02 --steps 50
    grep -q collided one.csv
done
# Each system stays on one rank, and all ranks have derivatives by as many members as the largest.
grep -v '^s[5-8]' "$reference/systems.initial.csv" >systems.csv
agrees 3 $format run systems.csv --systems system --force gravity --until 3 --stop-within 0.6 --derivatives vx0

# The star comes after bodies that have only orbital elements, and the last rank has only states.
{
    head -n 1 "$reference/encounters.initial.csv" | sed 's/$/,a,e,i,om,w,ma/'
    tail -n 4 "$reference/encounters.elements.csv" | sed 's/^/,,,,,,0,/'
    sed -n '2,6s/$/,,,,,,/p' "$reference/encounters.initial.csv"
} >elements.csv
agrees 3 csv run elements.csv --force gravity --precision float64 --dt 0.001 --steps 200

# Only the last rank's body overflows float32, and all widen, or are rescaled, alike.
printf 'x,y,vx,vy\n1.5e11,0,0,3e4\n9e12,0,0,3800\n' >si.csv
agrees '2 3' $format run si.csv --force kepler:gm=1.327e20 --dt 1e5 --steps 10
agrees 2 $format run si.csv --force kepler:gm=1.327e20 --dt 1e5 --steps 10 --precision float32
printf 'x,vx\n0,1\n45,5e-7\n' >slow.csv
agrees 3 $format run slow.csv --dt 1 --steps 1000

# A rank may have no bodies, and a warning from any rank is said once.
printf 'a,e,i,om,w,ma,epoch\n1,0,0,0,0,0,1\n2,0,0,0,0,0,0\n' >epochs.csv
agrees 3 csv run epochs.csv --force kepler --force spring --t0 1 --dt 0.01 --steps 3
same "$(grep -c 'epoch is not the start' several.json)" 1
printf 'x,vx,p,name\n1,0,2,a\n1,1,3,=b\n' >pair.csv
agrees 3 csv run pair.csv --force spring:omega=@p --dt 0.1 --steps 3 --track rmin,energy --stop-beyond 9
agrees 3 csv run pair.csv --force spring --dt @p --at 1,7 --precision float64
agrees 3 csv run pair.csv --force spring:omega=@p --dt @p --until 1 --precision float64 --tolerance 1e-4
on 3 run pair.csv --force spring:omega=@p --dt @p --steps 2 --every 1 -o first.csv --checkpoint pair.ckpt
on 4 resume pair.ckpt -o second.csv
cmp first.csv second.csv
kickdrift "${planets[@]}" -o "one.$format"

# A checkpoint resumes on another number of ranks.
exits 1 'cannot write' within 16 kickdrift "${planets[@]}" -o "out.$format" --checkpoint c --checkpoint-every 1e-9
on 3 resume c --checkpoint-every 100
cmp "one.$format" "out.$format"
on 2 resume c -o "again.$format"
cmp "one.$format" "again.$format"

# Crossings, and the rows of sources, are those of one process, across a checkpoint too.
awk '{ print $0 (NR == 1 ? ",name,radius" : ",b" NR - 2 "," (NR == 34 ? 2.5 : 0)) }' planets.csv >named.csv
near_misses=(run named.csv --force gravity --precision float64 --dt 0.25 --until 20 --every 8 --stop-within @radius
    --track closest:b32 --track closest:0 --section y=0)
kickdrift "${near_misses[@]}" --events one.crossings.csv -o one.csv
grep -q ',b32,collided,' one.csv
on 3 "${near_misses[@]}" --events several.crossings.csv -o several.csv
cmp one.csv several.csv
cmp one.crossings.csv several.crossings.csv
exits 1 'cannot write' within 32 kickdrift "${near_misses[@]}" --events out.crossings.csv -o out.csv --checkpoint misses --checkpoint-every 1e-9
for ranks in 3 2; do
    on $ranks resume misses --checkpoint-every 1e-9
    cmp one.csv out.csv
    cmp one.crossings.csv out.crossings.csv
done
agrees 3 csv run pair.csv --force spring --dt 0.1 --t0 @p --until 7 --every 10 --checkpoint late.ckpt --track lyapunov

# A signal to one rank stops all at one step, with a checkpoint.
# shellcheck disable=SC2016 # for the inner shell
"$launcher" -n 2 sh -c 'echo $$ >>ranks.txt && exec "$@"' rank "$KICKDRIFT_MPI" run --generate disc:n=100 --force galaxy \
    --dt 0.5 --steps 1e12 --checkpoint signalled </dev/null 2>stderr.txt &
wait_for test -s signalled
cp signalled before
kill -USR1 "$(tail -n 1 ranks.txt)"
! wait $! || fail "an interrupted run is not done"
same "$(grep -c 'kickdrift resume signalled' stderr.txt)" 1
! cmp -s signalled before || fail "the signal wrote no checkpoint"

# With adaptive steps ranks pause at different times, and each owns a source. The run goes on until a file is full.
rm ranks.txt
# shellcheck disable=SC2016 # for the inner shell
"$launcher" -n 3 sh -c 'echo $$ >>ranks.txt && exec "$@"' rank "$KICKDRIFT_MPI" run planets.csv --force gravity --threads 1 \
    --method adaptive --until 1e9 --max-steps 1e12 --section y=0 --events endless.csv --checkpoint paused </dev/null 2>stderr.txt &
wait_for test -s paused.crossings
kill -USR1 "$(tail -n 1 ranks.txt)"
! wait $! || fail "an interrupted run is not done"
exits 1 'cannot write paused.crossings' within $(($(wc -c <paused.crossings) / 1024 + 64)) kickdrift resume paused

# fails_once STATUS PATTERN ARGUMENT...
fails_once() {
    exits "$1" "$2" on 3 "${@:3}"
    same "$(grep -c '^kickdrift:' stderr.txt)" 1
}
printf 'x,vx\n1,1\n2,2\n3,\n' >last_is_bad.csv
fails_once 1 'line 4' run last_is_bad.csv --dt 1 --steps 1e15
fails_once 1 'cannot write none/out.csv' run planets.csv --dt 1 --steps 1e15 -o none/out.csv
fails_once 2 'standard input' run - --dt 1 --steps 1
fails_once 2 'more than 1024' run --generate cloud:n=2000 --force gravity:gm=1 --dt 1 --steps 1
no_partial_files
