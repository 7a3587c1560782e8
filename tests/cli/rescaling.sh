#!/usr/bin/env bash
# SI units in float32.
# shellcheck source=tests/cli/common.sh
source "${srcdir:?}/tests/cli/common.sh"

# A circle at twice Neptune's distance, where r³ overflows, closes after Kepler's period.
printf 'x,y,vx,vy\n9e12,0,0,3840.0295\n' >circle.csv
period=$(awk 'BEGIN { printf "%.17g", 2 * atan2(0, -1) * sqrt(9e12 ^ 3 / 1.3271244e20) }')
sun=(--force kepler:gm=1.3271244e20 --method yoshida4 --dt 1e7 --precision float32)
refuses 0 '^rescaled inside' run circle.csv "${sun[@]}" --until "$period" --track rmax -o o.csv
holds "abs($(column y o.csv)) < 1e-4 * 9e12"
near "$(column rmax o.csv)" 9e12 1e-5
same "$(kickdrift run circle.csv "${sun[@]}" --until 1e9 --json | field t)" 1000000000.0
same "$(kickdrift run circle.csv "${sun[@]}" --until 1e9 --precision float64 --json | field scale)" null

# columns_agree BOUND COLUMNS: a star in the first row has no elements.
columns_agree() {
    local name narrow wide i
    for name in $2; do
        read -ra narrow <<<"$(column "$name" narrow.csv | sed 's/^nan //')"
        read -ra wide <<<"$(column "$name" wide.csv | sed 's/^nan //')"
        same "${narrow[0]:+${#narrow[@]}}" "${#wide[@]}"
        for i in "${!wide[@]}"; do holds "abs(${narrow[i]} - ${wide[i]}) <= $1 * abs(${wide[i]})"; done
    done
}

# agree BOUND COLUMNS ARGUMENT...: a run that is rescaled, with the same run in float64.
agree() {
    refuses 0 '^rescaled inside' run --precision float32 "${@:3}" -o narrow.csv
    kickdrift run "${@:3}" --precision float64 -o wide.csv
    same "$(column status narrow.csv)" "$(column status wide.csv)"
    columns_agree "$1" "$2"
}

# Defaults, a law's own table, generated bodies, snapshots and stops.
for law in galaxy mcmillan17; do
    agree 2e-3 'x vy t rmax' --generate disc:n=4 --force $law --units m,s --dt 1Myr --at 10Myr,15.5Myr \
        --track rmax --stop-beyond 9kpc
done
# Columns, sources, and elements with their dates.
printf 'gm,a,e,i,om,w,tp,epoch\n1.3271244e20,,,,,,,\n6.8e15,9e12,0.1,2,130,270,2450000.5,2460000.5\n' >orbits.csv
agree 1e-4 'x vy a mean_anomaly' orbits.csv --units m,s --force gravity --dt 1e7 --steps 100
# Tables in time.
printf 't,x,y,gm\n0,0,0,1.3e20\n2e9,5e11,0,1e20\n' >path.csv
moving=(circle.csv --force 'kepler:center=path.csv,gm=path.csv@gm' --dt 1e7)
agree 1e-4 'x vy' "${moving[@]}" --steps 100
refuses 1 'path.csv gives the centre.*where times are in units of' run "${moving[@]}" --steps 300 --precision float32
# Events, their crossings and the diagnostics; a plugin's default and its given value.
printf 'x,y,vx,vy,start\n9e12,0,0,3000,0\n0,8e12,-3500,0,1e9\n' >pair.csv
ellipses=(pair.csv --force kepler:gm=1.3271244e20 --dt 2e6 --until 1.5e10)
agree 1e-3 'x t rmin rmin_t rmax pericenters' "${ellipses[@]}" --t0 @start --track rmin,eccentricity,pericenters \
    --stop-when vx=2000:up
cat >ring.c <<'END'
#include <kickdrift/law.h>
KDK_LAW("ring", KDK_SPATIAL, "An ellipse", "x^2 + y^2 = a b");
KDK_PARAMETERS((a, "L", 7e12, KDK_ANY, "one length"), (b, "L", 1, KDK_ANY, "another"));
KDK_EVENT(x, v, t, p) { return kdk_dot(x, x) - p.a * p.b; }
END
"$KICKDRIFT_CC" ring.c --backends=scalar -O0
for section in y=1e9km:up ./ring.so:b=7e9km; do
    refuses 0 '^rescaled inside' run "${ellipses[@]}" --precision float32 --units m,s --section $section --events narrow.ecsv
    kickdrift run "${ellipses[@]}" --precision float32 --units m,s --section $section --events wide.csv --precision float64
    grep -q 'name: "t", unit: "s"' narrow.ecsv
    grep -v '^#' narrow.ecsv >narrow.csv
    columns_agree 1e-3 't x vy'
done

# A length that an event hides would stay behind.
sed -i 's/p.a \* p.b/KDK_C(1e36)/' ring.c
"$KICKDRIFT_CC" ring.c --backends=scalar -O0
refuses 1 'cannot be rescaled inside, since.*ring is inconsistent' run "${ellipses[@]}" --precision float32 --stop-when ./ring.so

# An atom, whose radius cubed underflows.
printf 'x,y,vx,vy\n2.56e-16,0,0,9e8\n' >atom.csv
agree 1e-4 'x vy' atom.csv --force kepler:gm=253.3 --dt 1e-27 --steps 200

# A checkpoint keeps the scale, and an .h5 file the user's numbers.
long=(run circle.csv "${sun[@]}" --steps 400 --every 1)
whole=$(digest "${long[@]}" -o whole.csv)
if within 8 kickdrift "${long[@]}" --checkpoint c --checkpoint-every 1e-9 -o part.csv; then fail "it was not cut off"; fi
same "$(digest resume c)" "$whole"
cmp whole.csv part.csv
if [[ -n ${HAVE_HDF5:-} ]]; then
    kickdrift "${long[@]}" -o o.h5
    kickdrift run o.h5 --force kepler:gm=1.3271244e20,pattern_speed=1e-9 --dt 1 --steps 0 --precision float32 -o p.csv
    same "$(column t p.csv)" 4000000000
    same "$(column x p.csv)" "$(column x <(sed -n '1p;$p' whole.csv))"
fi

# A law that hides a length cannot be rescaled.
sed 's/p.b \* p.b/1/' "$root/examples/plummer.c" >law.c
"$KICKDRIFT_CC" law.c --backends=scalar -O0
printf 'x,vx\n1e14,0\n' >far.csv
refuses 1 'overflow or underflow float32.*cannot be rescaled inside, since.*inconsistent' \
    run far.csv --force ./law.so:gm=1e20 --dt 1e7 --steps 1 --precision float32
