#!/usr/bin/env bash
# Values and laws in a run's units, and the proof of a law's dimensions.
# shellcheck source=tests/cli/common.sh
source "${srcdir:?}/tests/cli/common.sh"

# Units that are the law's own change no bit, however the values are spelt.
disc=(run --generate disc:n=50 --force galaxy --track rmax)
bare=$(digest "${disc[@]}" --dt 0.5 --until 100 --stop-beyond 12)
same "$(digest "${disc[@]}" --dt 0.5 --until 100 --stop-beyond 12 --units kpc,Myr)" "$bare"
same "$(digest "${disc[@]}" --dt 500kyr --until '0.1 Gyr' --stop-beyond 12000pc --units 'kpc, Myr')" "$bare"
same "$(digest "${disc[@]}" --dt 0.5 --until 0.1Gyr --stop-beyond 12)" "$bare"
kickdrift "${disc[@]}" --dt 0.5 --until 0.1Gyr 2>&1 | grep '^units *kpc,Myr$'

# Each Milky Way gives the same orbit in other units: 8 kpc, 220 km/s and 1 Gyr.
printf 'x,y,z,vx,vy,vz\n8,0,0.5,0.02,0.2,0.03\n' >kpc.csv
printf 'x,y,z,vx,vy,vz\n8000,0,500,2e-5,2e-4,3e-5\n' >pc.csv
for law in galaxy milkyway2022 mcmillan17 mwpotential2014; do
    orbit=(--force "$law" --precision float64 --dt 1Myr --until 1Gyr)
    kickdrift run kpc.csv "${orbit[@]}" --units kpc,Myr -o a.csv
    kickdrift run pc.csv "${orbit[@]}" --units pc,yr -o b.csv
    near "$(column y b.csv)" "1000 * $(column y a.csv)" 1e-10
done
kickdrift run --generate disc:n=1 --force galaxy --dt 1 --steps 0 --precision float64 -o a.csv
kickdrift run --generate disc:n=1 --force galaxy --dt 1 --steps 0 --precision float64 -o b.csv --units pc,yr
near "$(column vx b.csv)" "$(column vx a.csv) / 1000"

# A mass serves for gm: Gauss's year is 365.2568983 days.
printf 'x,y,vx,vy\n1,0,0,0.01720209895\n' >earth.csv
kickdrift run earth.csv --units au,d --force kepler:gm=1solMass --method adaptive --until 365.2568983d -o o.csv
holds "abs($(column y o.csv)) < 1e-7"

# Two systems of units are converted, or else refused.
both=(run kpc.csv --force galaxy --force mwpotential2014 --dt 1 --steps 1)
refuses 2 'galaxy are in kpc,Myr and those of mwpotential2014 in 8 kpc,220 km/s.*--units' "${both[@]}"
kickdrift "${both[@]}" --units kpc,Myr
refuses 2 'galaxy is in kpc,Myr and mwpotential2014 in.*--units' "${both[@]}" --t0 1Myr
refuses 0 'gm of kepler is not given.*1 au3 d-2' run earth.csv --units au,d --force kepler --dt 1 --steps 1

run=(run earth.csv --units 'au,d' --dt 1)
refuses 2 '--until must be a time \(T\), but kpc is a length \(L\)' "${run[@]}" --until 3kpc
refuses 2 '--box must be a length \(L\), but km/s is a speed \(L/T\)' "${run[@]}" --steps 1 --box 0:1km/s
refuses 2 'gm of kepler must be a mass or G times a mass \(L\^3/T\^2\), but km is a length' \
    "${run[@]}" --steps 1 --force kepler:gm=1km
refuses 2 'omega of spring is in kHz.*rad/s.*1/s' "${run[@]}" --steps 1 --force spring:omega=1kHz
kickdrift "${run[@]}" --steps 1 --force spring:omega=1e-7rad/s --force drag:linear=1e-7/s --method rk4
refuses 2 'b of plummer is -1, out of range' "${run[@]}" --steps 1 --force plummer:b=-1au
refuses 2 "'Gyears' is no unit" "${run[@]}" --until 3Gyears
refuses 2 'dimensionless by nature' "${run[@]}" --steps 1 --force duffing --method rk4
printf 'x (kpc),vx (km/s)\n8,200\n' >speed.csv
refuses 2 'pendulum is dimensionless by nature, but galaxy is in kpc,Myr' \
    run speed.csv --force galaxy --force pendulum --dt 1 --steps 1
refuses 2 'neither the bodies nor a force.*--units' run earth.csv --dt 1d --steps 1
refuses 2 'a length and a time' run --units kpc
refuses 2 'Myr,kpc is a time \(T\) and a length \(L\)' run --units Myr,kpc
for unit in 'm^0.5' 'm(1/2)' 'km s -1' 'km-s' 'km)' 'm @ 3' 'lg(re 1 m)' '0 m' 'm^300' 'KPC' $'k\nm'; do
    refuses 2 'is no unit' run --units "$unit,s"
    [[ ! -s stdout.txt ]] || fail "the parser printed"
done

# What is tracked has its unit, and the laws about a star agree in any.
kickdrift run kpc.csv --units kpc,Myr --force galaxy --dt 1 --steps 9 --precision float64 --track pericenters,lyapunov -o o.ecsv
grep -q 'name: "lyapunov", unit: "Myr-1"' o.ecsv
grep -q 'name: "rmin_t", unit: "Myr"' o.ecsv
grep -q 'name: "megno", datatype' o.ecsv
printf 'x (au),y (au),vx (km/s),vy (km/s),m (solMass),size (km)\n0,0,0,0,1,7e5\n0.3,0,0,45,0,\n' >mercury.csv
star=(run mercury.csv --force gravity:gm=@m --force post-newtonian --force radiation:beta=0.01 --force 'yarkovsky:transverse=1e-9au/d2'
    --method adaptive --tolerance 1e-13 --until 1yr --track closest:0 --stop-within @size --elements)
kickdrift "${star[@]}" --units au,yr -o a.csv
kickdrift "${star[@]}" --units km,d -o b.csv
near "$(column closest_t b.csv | cut -d' ' -f2)" "365.25 * $(column closest_t a.csv | cut -d' ' -f2)" 1e-8
near "$(column a b.csv | cut -d' ' -f2)" "149597870.7 * $(column a a.csv | cut -d' ' -f2)" 1e-10

printf 'x,y,vx,vy,transverse (au/d2)\n1,0,0,6,1e-9\n' >rock.csv
rock=(run rock.csv --units 'au,yr' --force kepler:gm=1solMass --method adaptive --until 1)
same "$(digest "${rock[@]}" --force yarkovsky)" "$(digest "${rock[@]}" --force 'yarkovsky:transverse=1e-9au/d2')"
refuses 1 'With --units, what is in brackets' run rock.csv --force kepler --force yarkovsky --method adaptive --until 1
refuses 2 'post-newtonian has its default c' run kpc.csv --force kepler:gm=2.959e-4 --force post-newtonian:star_gm=2.959e-4 \
    --method adaptive --until 1
printf 'x (kpc),y (kpc),vx (km/s),vy\n8,0,0,220\n' >half.csv
refuses 0 'none for vy, which is taken to be in kpc,Myr' run half.csv --units kpc,Myr --force galaxy --dt 1 --steps 1

# The job keeps what was typed, and a checkpoint what was run.
long=(run pc.csv --units 'pc,yr' --force mcmillan17:halo_rs=20kpc --dt 1Myr --at '0.1Gyr,2e8' --until 1Gyr -o o.csv)
kickdrift "${long[@]}" --print-job >job.json
grep -q '"0.1Gyr"' job.json
same "$(digest run --job job.json)" "$(digest "${long[@]}")"
same "$(digest "${long[@]}" --checkpoint c)" "$(digest resume c)"

# proof EDIT: checks the example's law after that edit.
proof() {
    sed "$1" "$root/examples/plummer.c" >law.c
    "$KICKDRIFT_CC" law.c --backends=scalar -O0
    kickdrift check ./law.so
}
# disproved EDIT PATTERN
disproved() {
    exits 1 'fails [0-9]+ of the checks' proof "$1"
    grep -Eq "^FAIL +dimensions .*$2" stdout.txt || fail "$2 was not found: $(cat stdout.txt)"
}
disproved 's/s \* s \* s/s * s/' 'formula of my-plummer is inconsistent'
refuses 0 'depends on the choice of --units.*inconsistent' run pc.csv --units pc,yr --force ./law.so --dt 1 --steps 1
disproved 's/(b, "L"/(b, "L\/T"/' 'b is declared as L/T but used as L:'
disproved 's|L^3/T^2|M|' 'gm is declared as M but used as L\^3/T\^2'
disproved 's/p.b \* p.b/1/; s/^KDK_PARAMETERS/KDK_UNITS("kpc,Myr"); &/' inconsistent
refuses 1 'cannot be converted from kpc,Myr to pc,yr.*inconsistent' run pc.csv --units pc,yr --force ./law.so --dt 1 --steps 1
proof 's/p.b \* p.b/1/; s/^KDK_PARAMETERS/KDK_DIMENSIONLESS(); &/' | grep 'dimensions.*dimensionless by nature'
