#!/usr/bin/env bash
# --job and --print-job, and flags that are shortened.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

printf 'x,vx,w\n1,0,2\n0.5,1,3\n' >in.csv

# round_trip ARGUMENT...: the printed job prints as itself, and gives the flags' output.
round_trip() {
    kickdrift run "$@" --print-job >job.json
    kickdrift run --job job.json --print-job | cmp - job.json
    same "$(digest run --job job.json -o by_job.csv)" "$(digest run "$@" -o by_flags.csv)"
    cmp by_job.csv by_flags.csv
}
round_trip in.csv --force spring:omega=@w --force drag:linear=0.1 --method rk4 --dt 0.1 --t0 -0 --at 0.25 --at 1 \
    --track rmin --track rmax --stop-beyond 2.5 -o unused.csv
grep -q '"dt": 0.1,' job.json
[[ ! -e unused.csv ]] || fail "--print-job wrote the output"
round_trip in.csv --dt 1 --steps 9 --every 2 --box -3:3 --boundary reflect -o unused.csv
round_trip in.csv --force spring:omega=1 --dt 0.30000000000000004 --until 1 --tolerance 1e-6 --precision float64
same "$(field dt <job.json)" 0.30000000000000004
round_trip --generate cloud:n=3,seed=9223372036854775807 --force kepler:gm=1 --dt 5e-324 --steps 1 --precision float64
same "$(field seed <job.json)" 9223372036854775807
cp in.csv $'caf\xe9.csv'
round_trip $'caf\xe9.csv' --dt @w --steps 2
grep -q '"bytes"' job.json

# Printing loads nothing and reads nothing.
kickdrift run none.csv --force ./none.so --dt 1 --steps 1 --print-job | grep -q '"./none.so"'
same "$(kickdrift run --print-job | field steps)" 1000
same "$(kickdrift run --job - --print-job <<<'{"generate": {"kind": "disc"}, "dt": 1, "steps": 1}' | field n)" 1000000

# A flag replaces its key, a whole list too, and the key's alternative.
printf '\xef\xbb\xbf{"bodies": "in.csv", "forces": [{"name": "spring"}], "dt": 0.5, "steps": 1e1, "every": null}' >job.json
same "$(digest run --job job.json --until 1 --force uniform:ax=1)" "$(digest run in.csv --dt 0.5 --until 1 --force uniform:ax=1)"
same "$(kickdrift run --generate cloud:n=5 --job - --json <job.json | field bodies)" 5

# refuses_job PATTERN JSON
refuses_job() {
    printf '%s' "$2" >bad.json
    refuses 2 "$1" run --job bad.json
}
refuses_job "bad.json: unknown key 'step'; choose from .*steps" '{"step": 1}'
refuses_job 'version 2, newer.*upgrade' '{"novelty": 1, "version": 2}'
refuses_job "steps.*the text '5' is not a whole number" '{"steps": "5"}'
refuses_job 'seed.*not a whole number' '{"generate": {"kind": "disc", "seed": 1e18}}'
refuses_job 'forces. must be a list' '{"forces": "kepler"}'
refuses_job "unknown key 'gm'; choose from name, parameters" '{"forces": [{"name": "kepler", "gm": 1}]}'
refuses_job 'box. must be a list of one \[low, high\]' '{"box": [0, 1]}'
refuses_job 'line 1.*duplicate' '{"dt": 1, "dt": 2}'
refuses_job 'line 2, column' $'{"dt": 1,\n}'
refuses_job 'with an exponent' '{"dt": 132712440018000000000}'
refuses_job 'one JSON object' '[]'
refuses_job 'not valid JSON' ''
refuses_job 'not both' '{"steps": 1, "until": 1}'
refuses 1 'cannot read none.json' run --job none.json

# Checkpoints and .h5 files hold the job.
job=(run in.csv --force spring:omega=@w --dt 0.1 --steps 4 --ever 2)
kickdrift "${job[@]}" -o out.csv --checkpoint c
kickdrift resume c --print-job >resumed.json
same "$(field every <resumed.json) $(field output <resumed.json)" "2 $(pwd -P)/out.csv"
if [[ -n ${HAVE_HDF5:-} ]]; then
    kickdrift "${job[@]}" -o out.h5
    grep -aq '"omega": "@w"' out.h5
fi

kickdrift run in.csv --dt 1 --ste 1 --pre float64 --js | grep -q '"digest"'
kickdrift run in.csv --dt 1 --ste 1 --pri | grep -q '"version"'
refuses 2 'ambiguous flag --p' run --p float64
refuses 2 '\.png or \.svg' resume c --pl picture.jpg

# A printed job keeps every bit, in few digits.
for dt in 0.1 0.7000000000000001 0.30000000000000004 5.6843418860808015e-14; do
    same "$(kickdrift run --dt $dt --print-job | field dt)" $dt
done
