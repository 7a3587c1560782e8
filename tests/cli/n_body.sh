#!/usr/bin/env bash
# The tree and merging in the command: its files go on as the run would have.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

sphere=(--force tree-gravity:softening=0.05 --dt 0.03125)
kickdrift run --generate plummer:n=500 "${sphere[@]}" --steps 20 --json >whole.json
same "$(field ok <whole.json)" 500
holds "$(field energy_error_total <whole.json) < 1e-3"
kickdrift run --generate plummer:n=500 "${sphere[@]}" --steps 10 -o half.csv
same "$(head -n 1 half.csv)" x,y,z,vx,vy,vz,t,status,gm
same "$(kickdrift run half.csv "${sphere[@]}" --steps 10 --json | field digest)" "$(field digest <whole.json)"

# A run that cannot write its snapshots is resumed.
small=(run --generate plummer:n=20 "${sphere[@]}" --steps 20 --every 1)
kickdrift "${small[@]}" -o unbroken.csv
exits 1 'cannot write' within 8 kickdrift "${small[@]}" -o resumed.csv --checkpoint saved --checkpoint-every 1e-9
kickdrift resume saved
cmp unbroken.csv resumed.csv

outcomes() {
    awk -F, '{ sub(/\+[a-z]*/, ""); print $(NF - 4) "," $(NF - 3) "," $(NF - 1) }' "$1" | xargs
}

# Three in a row, which barely pull: the first two touch at t = 0.8, and then together reach the third.
printf 'name,x,vx,m,radius\na,0,1,1,0.1\nb,1,0,3,0.1\nc,2,0,1,0.1\n' >row.csv
row=(--force 'gravity:gm=@m,softening=1e4' --merge --precision float64)
for step in --dt=0.25 --method=adaptive; do
    kickdrift run row.csv "${row[@]}" "$step" --until 8 -o end.csv
    same "$(outcomes end.csv)" "hit,gm,status b,0,collided ,5,ok b,0,collided"
    kickdrift run row.csv "${row[@]}" "$step" --at 0.5,2,8 -o series.csv
    same "$(awk -F, 'NR == 1 { while ($++c != "gm"); } $NF == "b" { print $c }' series.csv | xargs)" "3 4 5"
    kickdrift run row.csv "${row[@]}" "$step" --until 2 -o early.csv
    kickdrift run early.csv --force gravity:softening=1e4 --merge --precision float64 "$step" --until 8 -o late.csv
    same "$(outcomes late.csv)" "$(outcomes end.csv)"
done
refuses 2 'undo its mergers; give gravity gm=@gm' run early.csv --force gravity:gm=1 --merge --until 8
