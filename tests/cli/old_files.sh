#!/usr/bin/env bash
# Files of format 1, which every later release must open. Never make them again.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

# data/format1.ckpt is this run, stopped after its fourth snapshot, and data/format1.h5 is its output.
job=(run "$data/format1.csv" --force kepler:gm=@gm --dt 0.125 --steps 40 --every 2 --precision float64 --track rmin)
kickdrift "${job[@]}" -o fresh.csv

cat "$data/format1.ckpt" >old.ckpt
cat "$data/format1.ckpt.snapshots" >old.ckpt.snapshots
kickdrift resume old.ckpt -o resumed.csv
cmp fresh.csv resumed.csv

if [[ -n ${HAVE_HDF5:-} ]]; then
    still=(--dt 1 --steps 0 --precision float64)
    same "$(digest run "$data/format1.h5" "${still[@]}" -o last.csv)" "$(digest run fresh.csv "${still[@]}")"
    same "$(column name last.csv)" 'inner middle outer'
fi
