#!/usr/bin/env bash
# Many systems in one file.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# Each planet goes once round its own star, wherever its row is.
cat >orbits.csv <<END
name,host,gm,a,e,inc,node,peri,mean_anomaly
A,first,1,,,,,,
B,second,4,,,,,,
b,first,0,1,0.3,0,0,0,0
c,second,0,1.5874010519681994,0.5,0,0,90,0
END
kickdrift run orbits.csv --systems host --force gravity --until 6.283185307179586 -o once.csv
cells_near x once.csv 1e-8 0 0 0.7 0
cells_near y once.csv 1e-8 0 0 0 '1.5874010519681994 / 2'
same "$(column host once.csv)" 'first second first second'

# Two bodies fall together from rest. With gm = 1 in all, they are half as far apart after (pi/2 + 1) / sqrt(8).
printf '%s\n' system,gm,radius,x,vx 7,0.5,0.25,0,0 7,0.5,0.25,1,0 8,0.75,0.1,0,0 8,0.25,0.1,9,0 >falls.csv
falls=(run falls.csv --systems system --force gravity --until 2)
kickdrift "${falls[@]}" --stop-within @radius -o met.csv
same "$(column status met.csv)" 'collided collided ok ok'
cells_near t met.csv 1e-9 '(pi/2 + 1) / sqrt(8)' '(pi/2 + 1) / sqrt(8)' 2 2
same "$(column hit met.csv | cut -d' ' -f1,2)" '1 0'
kickdrift run met.csv --systems system --force gravity --until 3 --stop-within @radius -o later.csv
same "$(column hit later.csv) $(column status later.csv)" "$(column hit met.csv) collided collided ok ok"
kickdrift "${falls[@]}" --merge -o merged.csv
same "$(column status merged.csv), $(column gm merged.csv)" 'ok collided ok ok, 1 0 0.75 0.25'
near "$(column x merged.csv | cut -d' ' -f1)" 0.5

# A run that is cut short goes on to the same files.
awk -F, -v OFS=, '{ print $0, NR == 1 ? "radius" : $1 == "s4" ? 0.3 : 0 }' "$reference/systems.initial.csv" |
    grep -v '^s6' >planets.csv
for method in '--tolerance 1e-6' '--method wisdom-holman --dt 0.1'; do
    # shellcheck disable=SC2206 # several words
    planets=(run planets.csv --systems system --force gravity $method --until 30 --samples 40 --merge --track megno)
    kickdrift "${planets[@]}" -o whole.csv
    grep -q collided whole.csv
    rm -f run.ckpt*
    if within 100 kickdrift "${planets[@]}" --checkpoint run.ckpt --checkpoint-every 1e-9 -o parts.csv; then
        fail "the run was not cut short"
    fi
    kickdrift resume run.ckpt
    cmp whole.csv parts.csv
done

{ echo system,gm,x,vx && for i in {1..17}; do echo "crowd,1,$i,0"; done; } >crowd.csv
refuses 1 "line 18.*the system 'crowd' has more than 16 members" run crowd.csv --systems system --force gravity --until 1
refuses 1 "no column 'host' for" run falls.csv --systems host --force gravity --until 1
sed '2s/collided/ok/' met.csv >half.csv
refuses 2 'body 1 has stopped and body 0 has not' run half.csv --systems system --force gravity --until 3
sed '3s/^7/7.0/' falls.csv >twice.csv
refuses 1 "'7.0' is another way to write" run twice.csv "${falls[@]:2}"
sed '3s/^7/7a/' falls.csv >mistyped.csv
exits 0 "the system '7' has only one member" kickdrift run mistyped.csv "${falls[@]:2}" -o lone.csv
sed -i '3s/^7//' falls.csv
refuses 1 'line 3.*the value is missing' "${falls[@]}"
