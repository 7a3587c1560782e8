#!/usr/bin/env bash
# --actions and --track lz, against the isochrone's closed forms.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# With gm = 1 and b = 3, the first star has E = -0.08 and L = 1. The second is not bound.
printf 'x,y,z,vx,vy,vz,name\n4,0,0,%s,0.15,0.2,a\n4,0,0,0,1,0,b\n' "$(awk 'BEGIN { printf "%.17g", sqrt(0.0275) }')" >stars.csv
check() {
    head -n 2 "$1" >first.csv
    cells_near jr first.csv 1e-5 '2.5 - (1 + sqrt(13))/2'
    cells_near jz first.csv 1e-5 0.4
    cells_near omega_r first.csv 1e-6 0.064
    cells_near lz "$1" 1e-5 0.6 4
    same "$(column theta_phi "$1" | cut -d ' ' -f 2)" nan
}
model=(--force isochrone:b=3)
kickdrift run stars.csv "${model[@]}" --until 50 --actions --track lz -o end.csv
check end.csv
holds "$(column lz_drift end.csv | cut -d ' ' -f 1) < 1e-7"

# A run that goes on from there computes them anew, or drops them.
kickdrift run end.csv "${model[@]}" --until 60 --actions --threads 2 --backend scalar -o later.csv
check later.csv
same "$(head -n 1 later.csv | grep -o 'theta_r\|lz')" $'lz\ntheta_r'
kickdrift run later.csv "${model[@]}" --until 70 -o plain.csv
[[ $(head -n 1 plain.csv) != *jr* ]]

refuses 2 'symmetric about the z axis' run stars.csv --force logarithmic:qy=0.9 --until 1e9 --actions
refuses 2 'steady potential, but bar' run stars.csv --force bar --until 1e9 --actions
printf 'x,y,z\n4,0,0\n' >points.csv
refuses 1 'no column vx' evaluate points.csv "${model[@]}" --actions

kickdrift evaluate stars.csv "${model[@]}" --actions -o now.csv
check now.csv
