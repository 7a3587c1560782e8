#!/usr/bin/env bash
# Forces and events that are typed as formulas.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

printf 'x,y,vx,vy,k\n1,0,0,1,1\n1,0,0,2,4\n' >two.csv
spring='k*r^2/2; k=@k'

# ---- Values of every kind, against closed forms ----
kickdrift run two.csv --potential="$spring" --until 1 -o out.csv
cells_near x out.csv 1e-8 'cos(1)' 'cos(2)'
kickdrift run two.csv --acceleration=' -k*x/2, -k*y/2 ; k = @k ' --force uniform:ay=0 --potential='k*r^2/4; k=@k' --until 1 -o out.csv --json >sum.json
cells_near y out.csv 1e-8 'sin(1)' 'sin(2)'
same "$(grep -o '"name": "[a-z]*' sum.json | cut -c10- | xargs)" 'formula uniform formula'
grep -F '"formula": "Phi = k*r^2/4"' sum.json
printf 't,g,x,y,z\n0,0,0,0,0\n1,6,1,0,0\n2,12,2,0,0\n3,18,3,0,0\n' >history.csv
kickdrift run two.csv --acceleration='g, 0; g=history.csv@g' --until 2 -o out.csv
cells_near x out.csv 1e-8 9 9
kickdrift run two.csv --potential="$spring, center=history.csv" --until 1 -o out.csv
cells_near x out.csv 1e-8 '1 + cos(1) - sin(1)' '1 + cos(2) - sin(2) / 2'
kickdrift run two.csv --potential='-x; pattern_speed=1' --until 1 -o out.csv
cells_near vx out.csv 1e-8 'sin(1)' 'sin(1)'

refuses 2 "--potential: at character 5 of the formula, 'q.*unknown name 'q'" run two.csv --potential='x + q' --until 1
refuses 2 "no parameter 'b'" run two.csv --potential='-gm/r; gm=1, b=2' --until 1
refuses 2 'gm is given twice' run two.csv --potential='-gm/r; gm=1, gm=2' --until 1
refuses 2 "--potential: 'gm' is not KEY=VALUE" run two.csv --potential='-gm/r; gm' --until 1
echo '{"forces": [{"name": "kepler", "potential": "x"}]}' >both.json
refuses 2 'not two' run two.csv --job both.json --until 1

# ---- Units: a year's orbit, where only the values' units say which parameter is the mass ----
printf 'x (au),y (au),vx (km/s),vy (km/s),m (Msun)\n1,0,0,29.7846918,1\n' >earth.csv
newton='G=6.6743e-11 m3/(kg s2)'
printf 't,m (Msun),G\n0,1,3e-4\n100,1,3e-4\n200,1,3e-4\n300,1,3e-4\n' >sun.csv
for law in '-m/r; m=1Msun' '-m/r; m=@m' '-m/r; m=sun.csv@m' "-m*G/r; m=sun.csv@m, $newton" "-m*G/r; m=1Msun, $newton" "-m*G/r; m=@m, $newton"; do
    kickdrift run earth.csv --potential="$law" --units au,d --until 182.62845d -o out.csv
    cells_near x out.csv 1e-6 -1
done
for values in 'm=@m, G=3e-4' 'm=sun.csv@m, G=3e-4' 'm=1Msun, G=sun.csv@G'; do
    refuses 2 'G needs one too' run earth.csv --potential="-m*G/r; $values" --units au,d --until 1
done
refuses 1 'not a pipe' run earth.csv --potential='-m/r; m=/dev/stdin@m' --units au,d --until 1 < <(cat sun.csv)
refuses 2 'G needs one too' run two.csv --force galaxy --potential='-m*G/r; m=sun.csv@m, G=4.5e-12' --until 1
refuses 2 'at character 13 of the formula.*inconsistent' run earth.csv --potential='-m/sqrt(r^2 + 0.3); m=1' --units au,d --until 1
refuses 2 'at character 13 of the formula.*inconsistent' run earth.csv --potential='-m/sqrt(r^2 + 0.3); m=1' --until 1d

# ---- A job and a checkpoint hold the formula ----
job=(earth.csv --potential="-m*G/r; m=@m, $newton" --acceleration='-c*vx, -c*vy; c=1e-3/yr' --units 'au,d' --method rk4 --dt 1 --steps 400
    --every 1 --stop-when 'x/r = a; a=-0.999')
expected=$(digest run "${job[@]}" -o whole.csv)
kickdrift run "${job[@]}" -o out.csv --print-job >job.json
grep -F '"potential": "-m*G/r"' job.json
same "$(digest run --job job.json)" "$expected"
exits 1 '' within 8 kickdrift run "${job[@]}" -o out.csv --checkpoint run.ckpt --checkpoint-every 1e-9
if [[ -n ${HAVE_HDF5:-} ]]; then
    kickdrift run "${job[@]}" -o out.h5
    grep -aqF -- '-c*vx, -c*vy' out.h5
fi
rm earth.csv
same "$(digest resume run.ckpt)" "$expected"
cmp out.csv whole.csv

# ---- Events, on straight lines ----
printf 'x,y,vx,vy\n0,0,3,4\n' >line.csv
stops_at() {
    kickdrift run line.csv --until 10 --stop-when "$2" -o out.csv "${@:3}"
    cells_near t out.csv 1e-5 "$1"
}
stops_at 2 'x^2 + y^2 = 100:up'
stops_at 2 'x^2 + y^2 = 100:up' --units km,s
stops_at 2 'r = 1e4 m' --units km,s
stops_at 2 'r/a = 2; a = 5000 m' --units km,s
stops_at 2 'r - a*t - b; a=1000m/s, b=8:up' --units km,s
stops_at 1 'x = 1/2*y + 1'
stops_at 6 't = 0.1 min' --units km,s --dt 0.25
refuses 2 'must be a length' run line.csv --until 10 --stop-when 'r = 3 s' --units km,s
refuses 2 'at character 3 of the formula.*inconsistent' run line.csv --until 10 --stop-when 'r - 10' --units km,s
refuses 2 'has a unit, but the run has none' run line.csv --until 10 --stop-when 'r = 3 km'
kickdrift run two.csv --potential="$spring" --until 2 --section 'y/r = 0.5:up' --events events.csv
cells_near t events.csv 1e-7 pi/6 pi/12

# In SI a galaxy overflows float32, so the run is widened, or else rescaled with its formulas.
printf 'x,y,vx,vy\n1e20,0,0,1e5\n' >far.csv
far=(far.csv --potential='-gm/r; gm=1e30' --dt 1e12 --steps 2000 -o out.csv)
for precision in '' --precision=float32; do
    kickdrift run "${far[@]}" $precision --stop-when 'x*y = 2.5e39' --json >sum.json
    near "$(column t out.csv)" 2.617994e14 1e-4
    if [[ $precision ]]; then grep '"scale": \[' sum.json; else same "$(field precision <sum.json)" float64; fi
done
