#!/usr/bin/env bash
# Orbital elements, in and out.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# worst FILE OTHER NAME...: the largest difference in those columns, over the rows that end both files.
worst() {
    local name
    for name in "${@:3}"; do paste <(column "$name" "$1" | tr ' ' '\n' | tac) <(column "$name" "$2" | tr ' ' '\n' | tac); done |
        LC_ALL=C awk -F'\t' '$1 != "" && $2 != "" { d = $1 - $2; d = /nan/ ? 1e9 : d < 0 ? -d : d; if (d > w) w = d; n++ }
            END { printf "%.3g", n ? w : 1e9 }'
}
state=(x y z vx vy vz) elements=(a e inc node peri mean_anomaly)
still=(--precision float64 --dt 1 --steps 0)

# REBOUND's elements from the states, and the states from its elements, below planets that have states.
kickdrift run "$reference/encounters.initial.csv" --force gravity "${still[@]}" --elements -o out.csv
holds "$(worst out.csv "$reference/encounters.elements.csv" "${elements[@]}") < 1e-9"
same "$(column a out.csv | cut -d' ' -f1)" nan
{
    head -n 6 "$reference/encounters.initial.csv" | sed '1s/$/,a,e,i,om,w,ma/; 2,$s/$/,,,,,,/'
    sed '1d; s/^/,,,,,,0,/' "$reference/encounters.elements.csv"
} >mixed.csv
kickdrift run mixed.csv --force gravity "${still[@]}" -o back.csv
holds "$(worst back.csv "$reference/encounters.initial.csv" "${state[@]}") < 1e-12"
same "$(head -n 1 back.csv)" x,y,z,vx,vy,vz,a,e,inc,node,peri,mean_anomaly,status,gm

# Elements alone, planets included, about a star whose cells are blank.
cut -d, -f7-12,14 out.csv | sed 's/nan//g' >only.csv
kickdrift run only.csv --force gravity "${still[@]}" -o again.csv
same "$(sed -n 2p again.csv | cut -d, -f1-6)" 0,0,0,0,0,0
sed 2d out.csv >orbits.csv
holds "$(worst again.csv orbits.csv "${elements[@]}") < 1e-10"

# They change no bit of the run, and an output is read by its state.
planets=(--force gravity --precision float64 --dt 0.001 --steps 200)
same "$(digest run back.csv "${planets[@]}")" "$(digest run mixed.csv "${planets[@]}")"
same "$(digest run out.csv "${planets[@]}" --elements)" "$(digest run out.csv "${planets[@]}")"

# Round and flat orbits, either way round, are exact, and have the same bits on every machine.
cat >flat.csv <<END
a,e,inc,node,peri,mean_anomaly
4,0,0,0,0,90
4,0,180,0,0,90
4,0,90,0,0,0
-1,3,0,0,90,0
END
kickdrift run flat.csv --force kepler --dt 1 --steps 0 -o flat_out.csv
same "$(column z flat_out.csv) / $(column y flat_out.csv) / $(column vx flat_out.csv)" "0 0 0 0 / 4 -4 0 2 / -0.5 -0.5 0 -1.41421354"
same "$(column inc flat_out.csv) / $(column mean_anomaly flat_out.csv)" "0 180 90 0 / 90 90 0 0"
same "$(digest run mixed.csv --force gravity "${still[@]}")" 0d1f8c6c833fd3e4

# JPL's names and dates. 100 days past its pericentre at a = 4, a body has gone through 100 k / 8 radians.
cat >jpl.csv <<END
"full_name","epoch","e","q","i","om","w","tp"
"     1 Rock (A801 AA)",2460800.5,.25,3,10.5,80.3,73.6,2460700.5
END
mean=12.320095857517813
for run in "--force kepler:gm=39.47841760435743" "--units au,s --force kepler:gm=2.9591220828559115e-4au^3/d^2" "--force kepler" "--force kepler:gm=2.9591220828559115e-4 --t0 2460800.5"; do
    # shellcheck disable=SC2086 # words
    kickdrift run jpl.csv $run "${still[@]}" -o dated.csv
    holds "abs($(column mean_anomaly dated.csv) - $mean) < 1e-9"
done
same "$(head -n 1 dated.csv)" x,y,z,vx,vy,vz,t,a,e,inc,node,peri,mean_anomaly,status,full_name,input_epoch
days=(--force kepler:gm=2.9591220828559115e-4 --t0 2460900.5 "${still[@]}")
printf 'epoch_mjd,a,e,i,om,w,ma\n60800,4,.25,10.5,80.3,73.6,%s\n60900,4,.25,10.5,80.3,73.6,0\n' $mean >mjd.csv
kickdrift run mjd.csv "${days[@]}" -o carried.csv 2>stderr.txt
holds "abs($(column mean_anomaly carried.csv | cut -d' ' -f1) - 2 * $mean) < 1e-9"
if grep -q carried.to stderr.txt; then fail "a conic is exact under kepler alone"; fi
exits 0 'epoch is not the start' kickdrift run mjd.csv "${days[@]}" --force spring:omega=1e-9 -o o.csv
same "$(column status o.csv) / $(column status carried.csv)" 'unresolved ok / ok ok'
printf 'gm,Epoch MJD,a,e,i,om,w,Mean anomaly\n2.9591220828559115e-4,,,,,,,\n0,60900,4,0,0,0,0,0\n' |
    kickdrift run - --force gravity --t0 60900.5 "${still[@]}" -o o.csv
same "$(column status o.csv)" 'ok ok'
cells_near y o.csv 1e-12 0 '4 * sin(0.01720209895 / 16)'
refuses 1 "line 3.*not the first row's epoch" run mjd.csv --force kepler "${still[@]}"
refuses 1 'line 2.*\(tp\).*how long a day' run jpl.csv --force kepler:gm=7 "${still[@]}"
refuses 1 'line 2.*not the day' run jpl.csv --force kepler:gm=39.478 --t0 2460800.5 "${still[@]}"

# At its pericentre a body is at (q, 0), however the two dates are written; and half a period later at (−3q, 0).
sun=(--force kepler:gm=2.9591220828559115e-4 --method adaptive)
for dates in 'tp,epoch_mjd 60000,60000' 'tp,epoch_mjd 2460000.5,60000' 'tp,epoch 60000,60000'; do
    printf 'q,e,i,om,w,%s\n1,0.5,0,0,0,%s\n' "${dates% *}" "${dates#* }" >dates.csv
    kickdrift run dates.csv "${sun[@]}" --until 0 -o o.csv
    cells_near x o.csv 1e-12 1
done
printf 'q,e,i,om,w,tp,epoch_mjd\n1,0.5,0,0,0,60000,60010\n' >dates.csv
kickdrift run dates.csv "${sun[@]}" --t0 @epoch_mjd --until 60516.55126 -o o.csv
cells_near x o.csv 1e-6 -3
for dates in 'tp,epoch 60000,2460000.5' 'tp,epoch 2460000.5,60000' 'tp,epoch_mjd 2023.1,60000'; do
    printf 'q,e,i,om,w,%s\n1,0.5,0,0,0,%s\n' "${dates% *}" "${dates#* }" >dates.csv
    refuses 1 'line 2.*only one is a Julian date' run dates.csv "${sun[@]}" --until 0
done

# Q is the aphelion, and E an anomaly, unless the header is in capitals.
for row in 'a,Q,e 200,399,0.995' 'A,Q,E 200,399,0.995' 'q,Q,e 1,399,0.995' 'Q,E 1,0.995'; do
    printf '%s,i,om,w,ma\n%s,0,0,0,0\n' "${row% *}" "${row#* }" | kickdrift run - "${sun[@]}" --until 0 -o o.csv
    cells_near a o.csv 1e-9 200
done
refuses 1 'no column a or q' run - "${sun[@]}" --until 0 < <(printf 'Q,e,i,om,w,ma\n399,0.995,0,0,0,0\n')
refuses 1 'no column e$' run - "${sun[@]}" --until 0 < <(printf 'a,ecc,E,i,om,w,ma\n200,0.9,0.1,0,0,0,0\n')

# A comet that is coming in survives its elements, however near a parabola it is.
for e in 0.995 0.999999 0.99999999999999 0.9999999999999999 1.00000000000001 1.000001; do
    printf 'q,e,i,om,w,tp\n1.2,%s,10,20,30,90\n' $e | kickdrift run - "${sun[@]}" --until 0 -o out.csv
    cut -d, -f 9-14 out.csv | kickdrift run - "${sun[@]}" --until 0 -o in.csv
    for name in x y z vx vy vz; do near "$(column $name in.csv)" "$(column $name out.csv)" 1e-11; done
done

cut -d, -f3- jpl.csv >undated.csv
refuses 1 'line 2.*\(tp\).*only one is a Julian date' run undated.csv --force kepler:gm=39.478 "${still[@]}"

# Bodies that start at epochs of their own, with the elements that they have by then, keep their paths.
tight=(--force gravity --method adaptive --tolerance 1e-12 --until 3)
kickdrift run "$reference/asteroids.initial.csv" "${tight[@]}" --at 0,1,2 --elements -o path.csv
awk -F, -v OFS=, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print "gm,epoch,a,e,i,om,w,ma"; next }
    $1 == ($2 < 3 ? 0 : 2 - $2 % 3) { a = at["a"]; row[$2] = $at["gm"] OFS $at["t"]; for (i = a; i < a + 6; i++) row[$2] = row[$2] OFS $i }
    END { print row[0]; for (i = 3; i in row; i++) print row[i]; print row[1]; print row[2] }' path.csv >epochs.csv
kickdrift run epochs.csv "${tight[@]}" --t0 @epoch -o joined.csv
head -n -2 joined.csv | sed 2d >orbits.csv
holds "$(worst orbits.csv path.csv a e inc node) < 1e-8"
holds "$(worst orbits.csv path.csv peri mean_anomaly) < 1e-6"

# refused PATTERN ROW
refused() {
    printf 'a,e,inc,node,peri,mean_anomaly\n1,0,0,0,0,0\n%s\n' "$2" >bad.csv
    refuses 1 "bad.csv, line 3.*$1" run bad.csv --force kepler "${still[@]}"
}
refused 'e = -0.1 describes no orbit' 1,-0.1,0,0,0,0
refused "a hyperbola's a is negative" 1,1.5,0,0,0,0
refused "an ellipse's a is positive" -1,0.5,0,0,0,0
refused 'parabola' 1,1,0,0,0,0
refused 'must be positive' 0,0.5,0,0,0,0
refused '\(node\).*missing' 1,0.5,0,,0,0
refused "\(peri\).*'12d' is not a number" 1,0.5,0,0,12d,0
refuses 1 'line 2.*nothing to orbit' run flat.csv --force galaxy "${still[@]}"
refuses 1 'line 2.*nothing to orbit.*first source' run flat.csv --force gravity:gm=1 "${still[@]}"
refuses 1 'line 2.*nothing to orbit: gm = -1' run flat.csv --force kepler:gm=-1 "${still[@]}"
refuses 2 'nothing to orbit' run --generate cloud:n=2 --force plummer --elements "${still[@]}"
cut -d, -f1-3,5,6 flat.csv >short.csv
refuses 1 'no column node or om' run short.csv --force kepler "${still[@]}"
cut -d, -f1-10,12,13 mixed.csv >short.csv
refuses 1 'line 7.*elements need a column node or om' run short.csv --force gravity "${still[@]}"

# Titles and remarks that speak of the other kind of header.
{ echo '# x and y are ecliptic' && cat flat.csv; } >remark.csv
same "$(digest run remark.csv --force kepler "${still[@]}")" "$(digest run flat.csv --force kepler "${still[@]}")"
printf '# x vx\n# once a e i om w ma\n1 2\n' >remark.csv
same "$(kickdrift run remark.csv "${still[@]}" -o - | tail -n 1)" 1,2,ok

# A resumed run and HDF5 have the same columns and bits.
series=(run mixed.csv "${planets[@]}" --every 10)
kickdrift "${series[@]}" -o whole.csv
exits 1 . within 64 kickdrift "${series[@]}" --checkpoint run.ckpt -o resumed.csv
kickdrift resume run.ckpt
cmp whole.csv resumed.csv
if [[ -n ${HAVE_HDF5:-} ]]; then
    kickdrift run mixed.csv --force gravity "${still[@]}" -o back.h5
    kickdrift run back.h5 --force gravity "${still[@]}" -o from_h5.csv
    sed 2d back.csv >orbits.csv
    holds "$(worst from_h5.csv orbits.csv "${elements[@]}") == 0"
fi

# A run that goes on from an output computes the elements anew.
printf 'a,e,inc,node,peri,mean_anomaly\n1,0.1,5,0,0,0\n' >first.csv
kickdrift run first.csv --force kepler --method adaptive --until 1 -o second.csv
kickdrift run second.csv --force kepler --method adaptive --t0 1 --until 3 -o third.csv
near "$(column mean_anomaly third.csv)" '3 * 45 / atan2(1, 1)' 1e-7
