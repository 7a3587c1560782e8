#!/usr/bin/env bash
# Ranges, colours, derived columns, sections and animations.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

command -v gnuplot >/dev/null || skip "gnuplot is missing"

# dots PICTURE: the colour of each dot in an SVG file, those of a legend included.
dots() {
    sed -n "s/.*<use xlink:href='#gpPt6'.* color='\([^']*\)'.*/\1/p" "$1" | tr -d ' '
}
count_dots() {
    dots "$1" | wc -l
}
count_colours() {
    dots "$1" | sort -u | wc -l
}

# A view that is 0.002 wide holds the body only if the value is right.
printf 'x,y,z,vx,vy,vz\n3,4,12,2,-1,2\n' >one.csv
for pair in r=13 R=5 phi=53.130 theta=22.620 speed=3 vr=2 vR=0.4 vphi=-2.2 lx=20 ly=18 lz=-11 l=29.069; do
    near=$(LC_ALL=C awk -v value="${pair#*=}" 'BEGIN { print value - 0.001 ":" value + 0.001 }')
    kickdrift plot one.csv --columns "x,${pair%=*}" --range ":,$near" -o one.svg
    same "$pair $(count_dots one.svg)" "$pair 1"
done
exits 0 'no point lies within --range' kickdrift plot one.csv --columns x,r --range :,5:6 -o one.svg
same "$(count_dots one.svg)" 0
printf 'x,vx,r\n3,4,7\n' >own.csv
kickdrift plot own.csv --columns x,r --range :,6.9:7.1 -o own.svg
same "$(count_dots own.svg)" 1
refuses 2 "no column 'lz'.*derived r, speed, vr$" plot own.csv --color lz -o bad.png

# shellcheck disable=SC2016 # the backquotes are the point
printf '%s\n' 'x,y,vx,vy,name,mass' '1,1,0,0,a_b`touch ran`,1' '2,2,9,0,Ørsted,2' '3,3,0,0,Ørsted,' '4,4,0,0,7,4' >four.csv
kickdrift plot four.csv --range 1.5:3.5 -o four.svg
same "$(count_dots four.svg)" 2
kickdrift plot four.csv --range 1.5:,: -o four.svg
same "$(count_dots four.svg)" 3
kickdrift plot four.csv --color name -o four.svg
same "$(count_dots four.svg) $(count_colours four.svg)" '7 3'
grep -q '>Ørsted<' four.svg
grep -q '>a_b.touch ran.<' four.svg
[[ ! -e ran ]] || fail "a name was run as a command"
kickdrift plot four.csv --color mass -o four.svg
same "$(count_dots four.svg) $(count_colours four.svg)" '4 4'
dots four.svg | grep -q 'rgb(176,176,176)'
kickdrift plot four.csv --color mass --range :,:,0:1 -o four.svg
same "$(count_dots four.svg) $(count_colours four.svg)" '4 2'

# A run has the statuses as numbers, and a file has their names.
flight=(run four.csv --dt 1 --steps 2 --stop-beyond 10)
kickdrift "${flight[@]}" -o flown.csv --color status --plot run.svg
kickdrift plot flown.csv --color status -o file.svg
for picture in run.svg file.svg; do
    same "$(grep -oE '>(ok|escaped|collided)<' $picture | tr -d '\n')" '>ok<>escaped<'
done
same "$(dots run.svg)" "$(dots file.svg)"
kickdrift run --generate disc:n=6000 --force galaxy --dt 0.5 --steps 1 --stop-beyond 8 --color status --plot many.svg
grep -q '>escaped<' many.svg

kickdrift "${flight[@]}" --plot job.svg --color name --range 0:,-1:5 --print-job >job.json
tr -d ' \n' <job.json | grep -qF '"range":[[0,null],[-1,5]]'
kickdrift run --job job.json
grep -q '>Ørsted<' job.svg
refuses 2 '--range: 2 is not below 1' plot four.csv --range 2:1 -o bad.png
refuses 2 '--range takes LO:HI' plot four.csv --range 2 -o bad.png
refuses 2 "--range: 'a' is not a finite number" plot four.csv --range a:1 -o bad.png
refuses 2 'third --range .* needs --color' plot four.csv --range :,:,0:1 -o bad.png
refuses 2 '--color needs --plot' "${flight[@]}" --color name
refuses 2 '--range needs --plot' "${flight[@]}" --range 0:1

# Twelve circles on the surface x = 0, with more rows than bodies could be dots.
LC_ALL=C awk 'BEGIN { print "body_index,t,x,y,vx,vy"; for (b = 0; b < 12; b++) for (i = 0; i < 500; i++)
    print b "," i "," 1e-17 * i "," (b + 1) * cos(i) ",1," (b + 1) * sin(i) }' >section.csv
kickdrift plot section.csv -o section.svg
grep -q '>section.csv: 6000 crossings<' section.svg
same "$(grep -oE '>v?[xy]<' section.svg | sort | tr -d '\n')" '>vy<>y<'
same "$(count_colours section.svg)" 12
holds "$(count_dots section.svg) > 4000"

# frames GIF: each has a block that gives its delay.
frames() {
    od -An -v -tx1 "$1" | tr -d '\n' | grep -o ' 21 f9 04 .. 08 00 .. 00 2c' | wc -l
}
disc=(--force galaxy --dt 0.5 --steps 6)
for bodies in 3 200 6000; do
    kickdrift run --generate disc:n=$bodies "${disc[@]}" -o plain.csv
    kickdrift run --generate disc:n=$bodies "${disc[@]}" -o drawn.csv --plot run.gif
    cmp plain.csv drawn.csv
    same "$(frames run.gif)" 7
    for format in csv ${HAVE_HDF5:+h5}; do
        kickdrift run --generate disc:n=$bodies "${disc[@]}" --precision float64 --every 2 -o "series.$format" \
            --color speed --plot run.gif
        kickdrift plot "series.$format" --color speed -o file.gif
        same "$(frames file.gif)" 4
    done
    cp series.csv galaxy # for the run's title
    LC_ALL=C.UTF-8 kickdrift plot galaxy --color speed -o file.gif 2>said.txt # gnuplot warns in the C locale
    [[ ! -s said.txt ]] || fail "$(cat said.txt)"
    cmp run.gif file.gif
done
exits 0 'only one frame' kickdrift plot plain.csv -o still.gif

# Labels carry units, and nothing is derived from columns whose units differ.
kickdrift run "$data/star.ecsv" --force galaxy --dt 1 --steps 9 --plot units.svg --columns R,vz
grep -q '>R (kpc)<' units.svg
grep -q '>vz (kpc Myr-1)<' units.svg
refuses 1 'r cannot be derived, since x and z have different units' plot "$data/star.ecsv" --columns r,vz -o units.svg

# A section has a colour for each orbit.
orbits=(run "$reference/section.initial.csv" --force henon-heiles:lambda=1 --until 200)
kickdrift "${orbits[@]}" --method adaptive --tolerance 1e-12 --section x=0:up --plot orbits.svg
grep -q '486 crossings' orbits.svg
grep -q '>vy<' orbits.svg
same "$(count_colours orbits.svg)" 16
refuses 2 "no column 'rmin'" "${orbits[@]}" --dt 1e-9 --section x=0 --plot bad.png --color rmin
exits 0 'none.png is not drawn' kickdrift "${orbits[@]}" --method adaptive --section x=2 --plot none.png

# The legend names the source that was hit.
printf 'name,x,y,z,vx,vy,vz,gm,radius\nSun,0,0,0,0,0,0,1e-20,1\nfalling,-5,0,0,1,0,0,0,\n' >sky.csv
kickdrift run sky.csv --force gravity --until 20 --dt 0.3 --precision float64 --stop-within @radius --plot hits.svg --color hit
grep -q '>Sun<' hits.svg
