#!/usr/bin/env bash
# How the stored files of this folder were made. Never run it again: only release 1.2 can make them.
# That release is installed in PREFIX with debugging symbols, and python3 imports its package.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
PATH=${PREFIX:?}/bin:$PATH

# A checkpoint stores the folder of its run.
folder=/tmp/kickdrift-1.2
mkdir "$folder"
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp "$here"/*.csv .
mkdir runs records

while read -r name cut arguments; do
    read -ra job <<<"$arguments"
    kickdrift run "${job[@]}" -o end.csv --print-job >"runs/$name.job"
    kickdrift run "${job[@]}" -o "runs/$name.csv" --json >"runs/$name.json"
    kickdrift run "${job[@]}" -o "runs/$name.h5"
    for output in "runs/$name".{csv,h5}; do
        kickdrift run "$output" --dt 1 --steps 0 --precision float64 -o - >"$output.read"
    done
    # The run is stopped as it renames its checkpoint for that time.
    status=0
    strace -o /dev/null -e "inject=/^rename:signal=TERM:when=$cut" kickdrift run "${job[@]}" -o "$name.csv" \
        --checkpoint "runs/$name.ckpt" --checkpoint-every 1e-9 || status=$?
    ((status == 143))
done <"$here/runs.txt"

cc -I"$PREFIX/include" "$here/../1.1/records.c" -L"$PREFIX/lib" -Wl,-rpath,"$PREFIX/lib" -lkickdrift -o make-records
./make-records save records >records/digests.txt
python3 "$here/program.py" >program.txt

for command in run resume plot expand evaluate; do
    kickdrift $command --help | sed -nE "s/^  (-o, )?(--[a-z0-9-]+) [^- ].*/$command \2/p"
done | sort -u | comm -23 - <(cut -d' ' -f1,2 "$here/../1.1/flags.txt" | sort -u) >flags.txt
sed -nE 's/^( *"[a-z_]+"):.*/\1/p' runs/scattering.json >keys.txt

for library in libkickdrift libkickdrift-io; do
    abidw --no-architecture --no-corpus-path --no-comp-dir-path --no-elf-needed --no-show-locs --drop-private-types \
        --drop-undefined-syms --short-locs --headers-dir "$PREFIX/include" "$PREFIX/lib/$library.so" >"$library.abi"
done

cp -R runs records program.txt flags.txt keys.txt ./*.abi "$here"
