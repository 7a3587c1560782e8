#!/usr/bin/env bash
# What we write reads back, fits its disk, keeps users' text as text, and spoils no other run's file.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

still=(--dt 1 --steps 0)

# wide COLUMNS: a file with so many.
wide() {
    { echo "x,vx$(seq -f ',c%g' 3 "$1" | tr -d '\n')" && seq -s, "$1"; } >wide.csv
}
wide 1023
kickdrift run wide.csv "${still[@]}" -o out.csv
kickdrift run out.csv "${still[@]}" -o - | cmp - out.csv
wide 1022
refuses 1 'could not be read back.*limit of 1024' run wide.csv --dt 1 --steps 1e15 --every 1e15 -o out.csv
printf 'x,vx,note\n1,2,%065530d\n' 7 >long.csv
refuses 1 'past the limit of 65536, and would not be read back' run long.csv --dt 0.1 --steps 1e15 -o out.csv
printf 'x,vx,n%065530d\n1,2,3\n' 7 >long.csv
refuses 1 'could not be read back.*limit of 65536' run long.csv --dt 0.1 --steps 1e15 -o -

hopeless=(run --generate disc:n=1000 --dt 1 --steps 1e13 --every 1)
for format in csv ${HAVE_HDF5:+h5}; do
    refuses 1 "cannot write big.$format: No space.*at least .* GB" "${hopeless[@]}" -o "big.$format"
    refuses 1 "cannot write big.$format: No space" "${hopeless[@]}" -o "big.$format" --checkpoint c
done
refuses 1 'cannot write c.snapshots: No space' "${hopeless[@]}" -o - --checkpoint c
[[ ! -e c ]] || fail "a refused job left a checkpoint"

printf 'x,vx,name,@b\n1,2,=1+1,-05:23:12\n1,2,"+A1,""b""",-\n1,2,-1e3,a=b\n' >formulas.csv
printf "1,2,'=2,''@b\n1,2,'tis,a\n" >>formulas.csv
kickdrift run formulas.csv "${still[@]}" -o out.csv --json | grep -F '"warnings": []'
same "$(cut -d, -f4- out.csv)" $'name,\'@b\n\'=1+1,-05:23:12\n"\'+A1,""b""",-\n-1e3,a=b\n\'=2,\'\'@b\n\'tis,a'
kickdrift run out.csv "${still[@]}" -o - | cmp - out.csv
as_it_was=$'name,@b\n=1+1,-05:23:12\n"+A1,""b""",-\n-1e3,a=b\n=2,\'\'@b\n\'tis,a'
kickdrift run out.csv "${still[@]}" -o out.ecsv
same "$(grep -v '^#' out.ecsv | cut -d, -f4-)" "${as_it_was/\'@/@}"
kickdrift run out.ecsv "${still[@]}" -o - | cmp - out.csv
echo '{"defuse_formulas": false}' >plain.json
same "$(kickdrift run out.csv --job plain.json "${still[@]}" -o - | cut -d, -f4-)" "$as_it_was"
kickdrift run out.csv "${still[@]}" -o out.ecsv --defuse-formulas
grep -v '^#' out.ecsv | cmp - <(sed "s/''@/'@/" out.csv)
same "$(printf 'x,vx,n\n1,2,＝1+1\n' | kickdrift run - "${still[@]}" -o - | tail -n 1)" "1,2,ok,'＝1+1"

# The second run opens the first one's partial file, and gets the lock only once that is a finished output.
if strace -o /dev/null true 2>/dev/null; then
    printf 'x,vx\n1,2\n' >in.csv
    echo finished >raced.csv.kdk-partial
    ASAN_OPTIONS=detect_leaks=0 strace -f -o trace.txt -P "$PWD/raced.csv.kdk-partial" -e trace=fcntl \
        -e inject=fcntl:delay_enter=1000000:when=1 \
        "${command[@]}" run in.csv --force kepler:gm=@none "${still[@]}" -o raced.csv &
    wait_for grep -qs SETLK trace.txt
    mv raced.csv.kdk-partial raced.csv
    ! wait $! || fail "the second run has no column to read"
    same "$(cat raced.csv)" finished
else
    echo "the race for a partial file was not tried: strace is missing, or may not trace"
fi
no_partial_files
