#!/usr/bin/env bash
# Tables, and forces that move, from the command.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# median_error OURS THEIRS: of the positions, which are the first three columns.
median_error() {
    paste -d, <(cut -d, -f1-3 "$1") <(cut -d, -f1-3 "$2") | LC_ALL=C awk -F, 'NR > 1 {
        printf "%.20f\n", sqrt((($1-$4)^2 + ($2-$5)^2 + ($3-$6)^2) / ($4^2 + $5^2 + $6^2)) }' |
        LC_ALL=C sort -n | sed -n 32p
}

cp "$reference/satellite.path.csv" path.csv
satellite() {
    kickdrift run "$reference/satellite.initial.csv" --force galaxy --method adaptive --t0 @release --until 1000 \
        --force "hernquist:c=17,center=$1,gm=$1@gm" "${@:2}"
}
expected=$(satellite path.csv -o end.csv --json | field digest)
holds "$(median_error end.csv "$reference/satellite.final.csv") < 1e-6"

kickdrift run "$reference/bar.initial.csv" --force galaxy --method adaptive --tolerance 1e-11 --until 1000 \
    --force bar:gm=0.045,a=4,b=0.8,c=0.25,omega=0,pattern_speed=0.04 -o bar.csv
holds "$(median_error bar.csv "$reference/bar.final.csv") < 1e-9"

# A table as other programs save it.
sed 's/,/;/g; s/\./,/g; s/$/\r/; 1s/^/\xef\xbb\xbf/' path.csv >spreadsheet.csv
sed 's/,/   /g; 1s/^/# the path, 251 points\n# /' path.csv >aligned.csv
sed '1s/.*/The path of a satellite\n\n"T","X","Y","Z","gm",note/; 2,$s/$/,text/' path.csv >titled.csv
{ head -n 1 path.csv && tail -n +2 path.csv | tac; } >backward.csv
for file in spreadsheet aligned titled backward; do same "$(satellite $file.csv --json | field digest)" "$expected"; done

sed '10{h;d};11G' path.csv >unsorted.csv
sed '10p' path.csv >repeated.csv
sed '10s/,[^,]*,/,,/' path.csv >blank.csv
sed '2s/,.*/,,,,/' path.csv >sparse.csv
sed '1d' path.csv >headless.csv
sed '1s/z/w/' path.csv >flat.csv
head -n 100 path.csv >short.csv
exits 1 'unsorted.csv, line 11' satellite unsorted.csv
exits 1 'repeated.csv, line 11' satellite repeated.csv
exits 1 'blank.csv, line 10' satellite blank.csv
exits 1 'sparse.csv, line 2: most cells' satellite sparse.csv
exits 1 'headless.csv, line 1: no header' satellite headless.csv
exits 1 'flat.csv.*x, y, z' satellite flat.csv
exits 1 'short.csv.*t = 1000' satellite short.csv -o never.csv
[[ ! -e never.csv ]]
exits 1 'cannot read absent.csv' satellite absent.csv
exits 2 'both a force.s table and an output' satellite path.csv -o path.csv
cmp path.csv "$reference/satellite.path.csv"
refuses 2 'center takes a file' run --generate disc:n=1 --force kepler:center=1 --dt 1 --steps 1

# A tilted disc at a point is the upright one at the origin, seen from elsewhere.
printf 'x,y,z,vx,vy,vz\n8,0,0,0,0.2,0.05\n' >upright.csv
printf 'x,y,z,vx,vy,vz\n9,2,3,0,-0.05,0.2\n' >sideways.csv
kickdrift run upright.csv --force galaxy --method adaptive --until 100 -o u.csv
for place in center=1,2,3,tilt=1.5707963267948966 'tilt=90deg,center=1kpc,2000 pc,3kpc'; do
    kickdrift run sideways.csv --force "galaxy:$place" --method adaptive --until 100 --track energy -o s.csv
    holds "($(column z s.csv) - 3 - $(column y u.csv))^2 + ($(column y s.csv) - 2 + $(column z u.csv))^2 < 1e-10"
done
same "$(digest run upright.csv --force miyamoto-nagai:tilt=90deg --dt 0.1 --steps 9)" \
    "$(digest run upright.csv --force miyamoto-nagai:tilt=1.5707963267948966 --dt 0.1 --steps 9)"
refuses 2 'each coordinate its unit' run upright.csv --force galaxy:center=1,2,3kpc --dt 1 --steps 1
refuses 1 '3 axes' run upright.csv --force galaxy:center=1,2 --dt 1 --steps 1

# A body at the centre of a force that follows its own orbit stays there.
for orbit in orbit.csv ${HAVE_HDF5:+orbit.h5}; do
    kickdrift run upright.csv --units kpc,Myr --force galaxy --method adaptive --until 100 --samples 200 -o "$orbit"
    kickdrift run upright.csv --units kpc,Myr --force galaxy --force plummer:gm=0.1,b=1,center="$orbit" --method adaptive \
        --until 100 -o s.csv
    holds "($(column x s.csv) - $(column x u.csv))^2 < 1e-9"
done
if [[ -n ${HAVE_HDF5:-} ]]; then
    kickdrift run --generate disc:n=2 --force galaxy --dt 1 --steps 4 --every 1 -o two.h5
    exits 1 'of one body' kickdrift run upright.csv --force galaxy:center=two.h5 --dt 1 --steps 1
fi
refuses 2 'needs a table for file' run --generate disc:n=1 --force grid --dt 1 --steps 1

# A checkpoint finds its tables from another folder, and knows them by their numbers.
moving=(run --generate disc:n=300 --force "hernquist:c=17,center=path.csv" --dt 1 --steps 40 --every 1)
unbroken=$(digest "${moving[@]}" -o whole.csv)
exits 1 'large|space' within 100 kickdrift "${moving[@]}" -o cut.csv --checkpoint run.ckpt --checkpoint-every 1e-9
sed -i '10s/,/,1/' path.csv
refuses 1 'a table of the force hernquist has changed' resume run.ckpt
cp spreadsheet.csv path.csv
mkdir elsewhere
same "$(cd elsewhere && digest resume ../run.ckpt)" "$unbroken"
cmp cut.csv whole.csv

# Far from a snapshot, its expansion pulls as its whole mass does: a circle of radius 100 takes 2000 pi.
kickdrift run --generate cloud:n=2000 --force uniform --dt 1 --steps 0 -o snapshot.csv
printf 'x,y,z,vx,vy,vz\n100,0,0,0,0.1,0\n' >far.csv
formats=(csv)
if kickdrift info | grep -qi '^hdf5 *yes'; then formats+=(h5); fi
for format in "${formats[@]}"; do
    kickdrift expand snapshot.csv --gm 0.0005 -o "terms.$format"
    kickdrift run far.csv --force "multipole:file=terms.$format" --method adaptive --until 3141.6 -o "far-$format.csv"
    holds "abs($(column x "far-$format.csv") + 100) < 0.5"
    cmp far-csv.csv "far-$format.csv"
done
refuses 1 "no column 'gm'" expand snapshot.csv -o terms.csv
refuses 2 'both the snapshot and the table' expand snapshot.csv --gm 1 -o snapshot.csv
