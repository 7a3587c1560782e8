#!/usr/bin/env bash
# Pictures, in which users' names stay text.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

command -v gnuplot >/dev/null || skip "gnuplot is missing"

disc=(--force galaxy --dt 0.5 --steps 100)
kickdrift run --generate disc:n=20000 "${disc[@]}" --plot density.png
same "$(head -c 4 density.png | tail -c 3)" PNG
kickdrift run --generate disc:n=20000 "${disc[@]}" --plot density.svg --columns x,vx
grep -q 'bodies in a cell' density.svg
grep -q '>vx<' density.svg

# Tracks need no snapshots, and drawing them changes no output.
kickdrift run --generate disc:n=3 "${disc[@]}" -o plain.csv
kickdrift run --generate disc:n=3 "${disc[@]}" -o drawn.csv --plot tracks.svg
cmp plain.csv drawn.csv
grep -q 'galaxy: 3 bodies up to t = 50' tracks.svg
for format in csv ${HAVE_HDF5:+h5}; do
    kickdrift run --generate disc:n=3 "${disc[@]}" --every 5 --track rmin -o "series.$format"
    kickdrift plot "series.$format" --columns t,rmin -o series.svg
    grep -q "series.$format: 3 bodies up to t = 50" series.svg
done

# shellcheck disable=SC2016 # the backquotes are the point
name='a_b^c`touch ran`'"'"'@d'
printf 'x,vx,%s\n1,2,3\n2,3,4\n' "$name" >"<$name.csv"
kickdrift plot "<$name.csv" --columns "x,$name" -o "|$name.svg"
grep -qF ">$name<" "|$name.svg"
grep -qF "&lt;$name.csv" "|$name.svg"
[[ ! -e ran ]] || fail "a name was run as a command"

# shows NAME TEXT: a column of that name gets that text in an SVG file.
shows() {
    printf 'x,vx,%s\n1,2,3\n' "$1" >named.csv
    kickdrift plot named.csv --columns "x,$1" -o named.svg
    grep -qF ">$2<" named.svg || fail "$1 is not drawn as $2"
}
for name in "a''b" "''" 'a\n' 'Ørsted'; do shows "$name" "$name"; done
shows 'a]]>b' 'a]]&#x3E;b'
shows '&#x41;' '&#x26;#x41;'
shows $'Caf\xe9' 'Caf\xE9'

# lines PICTURE: how many of its tracks' lines go right, and how many left.
lines() {
    sed -n '/id="gnuplot_plot_1"/,/id="gnuplot_plot_2"/p' "$1" | grep -oE '[ML][0-9]+' |
        awk '{ x = substr($0, 2) + 0 } /L/ { right += x > last; left += x < last } { last = x } END { print right, left }'
}
# Four of the 30 moves cross a periodic wall.
printf 'x,y,vx,vy\n0.05,0,1,0.1\n' >boxed.csv
boxed=(run boxed.csv --box -1:1 --dt 0.29 --steps 30)
kickdrift "${boxed[@]}" --plot boxed.svg
same "$(lines boxed.svg)" '26 0'
for format in csv ${HAVE_HDF5:+h5}; do
    kickdrift "${boxed[@]}" --every 1 -o "moves.$format"
    kickdrift plot "moves.$format" -o boxed.svg
    same "$(lines boxed.svg)" '26 0'
    kickdrift "${boxed[@]}" --boundary reflect --every 1 -o "moves.$format"
    kickdrift plot "moves.$format" --columns t,x -o boxed.svg
    same "$(lines boxed.svg)" '30 0'
done

refuses 2 "no column 'pace' to draw; choose from x, y.*derived r, R" plot plain.csv --columns x,pace -o bad.png
refuses 2 "no column 'pace'" run plain.csv --dt 1 --steps 1e15 --columns x,pace --plot bad.png
refuses 1 'nothing to draw' plot plain.csv --columns x,status -o bad.png
refuses 2 '\.png or \.svg' plot plain.csv -o bad.jpg
refuses 2 'needs -o' plot plain.csv

kickdrift verify --plot proofs.svg
grep -q 'Energy of a spring' proofs.svg

# With SIGCHLD ignored, nobody can wait for gnuplot's status.
env --ignore-signal=CHLD "${command[@]}" run --generate disc:n=3 --dt 1 --steps 1 --plot unwaited.svg
test -s unwaited.svg

# A gnuplot that fails leaves the old picture.
mkdir broken
printf '#!/bin/sh\necho half\ntest "$*" = --version\n' >broken/gnuplot
chmod +x broken/gnuplot
cp density.png before.png
PATH=$PWD/broken:$PATH refuses 1 'gnuplot failed' plot plain.csv -o density.png
cmp density.png before.png
no_partial_files

# A missing gnuplot is named before the run. libtool's wrapper needs the programs that are left.
mkdir bare
for program in ls sed expr "${command[0]}"; do ln -s "$(command -v "$program")" bare/; done
exits 1 'pictures need gnuplot' env PATH="$PWD/bare" "${command[@]}" run plain.csv --dt 1 --steps 1e15 --plot bad.png
