#!/usr/bin/env bash
# H5MD in and out.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

[[ -n ${HAVE_HDF5:-} ]] || skip "built without HDF5"

printf 'x0,v0,id,mass,zip,a/b%%,big\n0.1,1,4295806720123456789,0.25,007,Caf\xe9,12345678901234567890\n' >in.csv
printf '0.2,2,-5,3,010,,1\n' >>in.csv
for precision in float32 compensated float64; do
    still=(--dt 1 --steps 0 --precision "$precision")
    kickdrift run in.csv "${still[@]}" -o through.h5
    same "$(kickdrift run through.h5 "${still[@]}" -o -)" "$(kickdrift run in.csv "${still[@]}" -o -)"
done

# A run starts from the last frame.
disc=(--force galaxy --dt 0.5)
kickdrift run --generate disc:n=9000 "${disc[@]}" --steps 6 --every 4 -o many.h5
same "$(digest run many.h5 "${disc[@]}" --steps 4)" "$(digest run --generate disc:n=9000 "${disc[@]}" --steps 10)"
printf 'x,vx\n0,0\n1,0\n' | kickdrift run - --force kepler:gm=1 --dt 0.1 --steps 1 -o nan.h5
same "$(kickdrift run nan.h5 --dt 1 --steps 1 --json | field nonfinite)" 1

head -c 100000 many.h5 >cut.h5
refuses 1 'cut.h5.*truncated' run cut.h5 --dt 1 --steps 1
cp in.csv text.h5
refuses 1 'not an HDF5 file' run text.h5 --dt 1 --steps 1
refuses 1 'through.h5, body 1, column id: .*rs' run through.h5 --force nfw:gm=1,rs=@id --dt 1 --steps 1

cp many.h5 before.h5
for size in 1 64; do
    exits 1 'cannot write many.h5' within $size kickdrift run before.h5 --dt 1 --steps 1 -o many.h5
done
cmp many.h5 before.h5
no_partial_files
