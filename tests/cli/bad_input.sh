#!/usr/bin/env bash
# Wrong commands get a message with the cause and the choices, and change no file.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

printf 'x,vx,k,h\n1,0,1,0.5\n\n2,0,-1,0\n' >in.csv
echo precious >out.csv
run() {
    refuses "$1" "$2" run in.csv --dt 0.5 --steps 4 -o out.csv "${@:3}"
}

run 2 'keppler.*kepler' --force keppler
run 2 "mass.*gm" --force kepler:mass=1
run 2 "mass.*gm" --force kepler:mass=@k
run 2 'rs' --force nfw:gm=1,rs=-1
run 2 "gm must be a finite number or @column, not 'one'" --force kepler:gm=one
run 2 'not KEY=VALUE' --force kepler:gm
run 2 'gm is given twice' --force kepler:gm=1,gm=2
run 2 'yoshida4' --method yoshida
run 2 'rk4' --force drag:linear=1
run 2 'float64' --precision double
run 2 'avx2' --backend sse
lacking=neon
if [[ $(kickdrift info) == *neon* ]]; then lacking=avx2; fi
run 1 "$lacking" --backend $lacking
for dt in 0 nan inf 1,5 @; do run 2 'finite number other than zero' --dt $dt; done
for steps in -1 2.5 1e30 many; do run 2 'not a whole number from 0' --steps $steps; done
run 2 'from 0 to 1024' --threads 5000
run 2 'unknown or ambiguous flag --fast' --fast
run 2 '--dt needs a value' --dt
run 2 '--json takes no value' --json=yes
run 2 'one file' other.csv
run 2 'not both' --until 2
run 2 'not both' --generate disc
run 2 'choose from rmin, rmax' --track speed
run 2 'LO:HI' --box 3
run 2 '2 ranges.*1 axes' --box 0:3,0:3
run 2 'reflect' --box 0:3 --boundary sticky
run 2 'needs --box' --boundary reflect
run 2 'needs --tolerance' --max-halvings 4
run 2 'needs --checkpoint' --checkpoint-every 1
run 2 'float64|compensated' --tolerance 1e-3 --precision float32
run 2 'cannot be combined with --checkpoint: it runs' --tolerance 1e-3 --checkpoint c
run 2 'cannot be combined with --every or --at: it runs' --tolerance 1e-3 --every 1
run 2 'tolerance' --tolerance 1e-3 --precision float64 --stop-beyond 5
run 2 'outside the run' --at 1,3
run 2 'in the order of the run' --at 1,0.5
run 2 'both write to standard output' --json -o -
run 2 '\.csv, \.ecsv or \.h5' -o out.txt
run 2 'both the checkpoint and an output' --checkpoint ./out.csv
run 1 'in.csv exists and is not a checkpoint' --checkpoint in.csv
run 1 "no column 'mass'.*: k, h" --force kepler:gm=@mass
run 1 "no column 'gm'" --force gravity
run 1 'in.csv, line 4, column 3 \(k\): .*rs' --force nfw:gm=1,rs=@k
run 1 'in.csv, line 4, column 4 \(h\): dt must not be zero' --dt @h
run 1 'first-order' --force decay --method rk4
run 1 'in.csv' --force ./in.csv

refuses 2 'a --dt' run in.csv --steps 1
refuses 2 'give --steps or --until' run in.csv --dt 1
refuses 2 'needs bodies' run --force kepler:gm=1 --dt 1 --steps 1
refuses 2 'must be negative' run in.csv --dt 1 --until -1
refuses 2 'must be positive' run in.csv --dt -1 --until 1
refuses 1 'line 4.*leads away' run in.csv --dt @k --until 1
refuses 2 '2\^53 steps' run in.csv --dt 1e-30 --until 1
refuses 2 'give -o or --plot' run in.csv --dt 1 --steps 1 --every 1
refuses 2 'disc.*cloud' run --generate ring:n=1 --dt 1 --steps 1
refuses 2 'choose from n, seed' run --generate disc:count=1 --dt 1 --steps 1
refuses 1 'memory' run --generate disc:n=1e14 --dt 1 --steps 1
refuses 1 'cannot read none.csv: No such file' run none.csv --dt 1 --steps 1
printf 'x,vx\n1.5e13,0\n' >si.csv
refuses 1 'float64' run si.csv --force kepler:gm=1.327e20 --force pendulum:omega=0 --dt 1 --steps 1 --precision float32

# An output that cannot be written is found before a run that would never end.
mkdir folder.csv
refuses 1 'cannot write none/out.csv: No such file' run in.csv --dt 1 --steps 1e15 -o none/out.csv
refuses 1 'not a regular file' run in.csv --dt 1 --steps 1e15 -o folder.csv
refuses 1 'cannot write none/c' run in.csv --dt 1 --steps 1e15 --checkpoint none/c
[[ -n ${HAVE_HDF5:-} ]] || refuses 1 'without HDF5' run in.csv --dt 1 --steps 1e15 -o out.h5

exits 1 'cannot write out.csv' within 8 kickdrift run --generate disc:n=1000 --dt 1 --steps 1 -o out.csv
same "$(cat out.csv)" precious
no_partial_files
