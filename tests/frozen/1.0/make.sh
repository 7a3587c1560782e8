#!/usr/bin/env bash
# How the stored files of this folder were made. Never run it again: only release 1.0 can make them.
# That release's kickdrift is on PATH, CFLAGS and LDLIBS find its library, and python3 imports its package.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

# A checkpoint stores the folder of its run.
folder=/tmp/kickdrift-1.0
mkdir "$folder"
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp "$here"/{bodies,rates}.csv .
mkdir runs records

while read -r name cut arguments; do
    read -ra job <<<"$arguments"
    kickdrift run "${job[@]}" -o "runs/$name.csv" --json >"runs/$name.json"
    [[ $name =~ snapshots|stops|own-dt|tolerance|first-order ]] && kickdrift run "${job[@]}" -o "runs/$name.h5"
    still=(--dt 1 --steps 0 --precision float64)
    [[ $name == first-order ]] && still+=(--force decay --method rk4)
    for output in "runs/$name".{csv,h5}; do
        [[ ! -f $output ]] || kickdrift run "$output" "${still[@]}" -o - >"$output.read"
    done
    [[ $cut == - ]] && continue
    # The run is stopped as it renames its checkpoint for that time.
    status=0
    strace -o /dev/null -e "inject=/^rename:signal=TERM:when=$cut" kickdrift run "${job[@]}" -o "$name.csv" \
        --checkpoint "runs/$name.ckpt" --checkpoint-every 1e-9 || status=$?
    ((status == 143))
done <"$here/runs.txt"

# shellcheck disable=SC2086 # lists of flags
cc ${CFLAGS:-} "$here/records.c" ${LDLIBS:-} -o make-records
./make-records save records >records/digests.txt
python3 "$here/program.py" >program.txt

# Each command's flags, with the shortest abbreviation that names each.
for command in run resume plot; do
    for flag in $(kickdrift $command --help | sed -nE 's/^  (-o, )?(--[a-z0-9-]+) [^-]*  .*/\2/p'); do
        for ((length = 3; length <= ${#flag}; length++)); do
            [[ $(kickdrift $command "${flag:0:length}=" 2>&1) != "kickdrift: $flag "* ]] || break
        done
        echo "$command $flag ${flag:0:length}"
    done
done >flags.txt
sed -nE 's/^( *"[a-z_]+"):.*/\1/p' runs/plain.json >keys.txt

cp -R runs records program.txt flags.txt keys.txt "$here"
