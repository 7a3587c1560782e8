#!/usr/bin/env bash
# Damaged checkpoints are refused, and no checkpoint loads code by itself.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

job=(run --generate cloud:n=20 --dt 0.01 --steps 20 --every 1)
stop_early=(-o out.csv --checkpoint good --checkpoint-every 1e-9)
exits 1 'cannot write' within 8 kickdrift "${job[@]}" --force kepler:gm=1 "${stop_early[@]}"
refuses 1 'unfinished run.*kickdrift resume good' "${job[@]}" "${stop_early[@]}"

# flip FILE OFFSET
flip() {
    local byte
    byte=$(od -An -tu1 -j"$2" -N1 "$1")
    printf '%b' "\\0$(printf %o $((byte ^ 4)))" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

size=$(wc -c <good)
RANDOM=6
cp good.snapshots bad.snapshots
for offset in 0 15 16 24 239 $((size - 1)) $((size - 4)) $((RANDOM % size)) $((RANDOM % size)); do
    head -c "$offset" good >bad
    refuses 1 '^kickdrift: bad .*damaged' resume bad
    cp good bad
    flip bad "$offset"
    refuses 1 '^kickdrift: bad .*damaged' resume bad
done
{ cat good && echo; } >bad
refuses 1 'damaged' resume bad
cp good bad
flip bad.snapshots 100
refuses 1 'bad.snapshots is truncated or altered' resume bad
head -c 100 good.snapshots >bad.snapshots
refuses 1 'bad.snapshots is truncated or altered' resume bad
rm bad.snapshots
refuses 1 'cannot open bad.snapshots' resume bad
refuses 1 'cannot read none' resume none
refuses 2 'flag --dt' resume good --dt 1
refuses 2 'one --force for each plugin' resume good --force kepler
[[ ! -e out.csv ]] || fail "a refused checkpoint wrote an output"
same "$(digest resume good)" "$(digest "${job[@]}" --force kepler:gm=1 -o whole.csv)"

read -ra compile <<<"${KICKDRIFT_CC:?}"
"${compile[@]}" --backends=scalar "$root/forces/mechanics/spring.c" -o law.so
expected=$(digest "${job[@]}" --force spring:omega=2 -o whole.csv)
exits 1 'cannot write' within 8 kickdrift "${job[@]}" --force ./law.so:omega=2 "${stop_early[@]}"
# The hint is a command that works as it stands.
cp law.so "Ann's law.so"
own=("${job[@]}" --force "./Ann's law.so:omega=2" -o hinted.csv --checkpoint 'my run' --checkpoint-every 1e-9)
exits 1 'cannot write' within 8 kickdrift "${own[@]}"
refuses 1 'unfinished run' "${own[@]}"
eval "$(sed 's/.*go on with //; s/, or delete.*//' stderr.txt)"
cmp whole.csv hinted.csv
refuses 2 'plugin ./law.so.*name it again with --force' resume good
mv law.so moved.so
cp moved.so changed.so
echo >>changed.so
refuses 1 'changed.so has changed.*--allow-changed-force' resume good --force ./changed.so
same "$(digest resume good --force ./moved.so)" "$expected"
exits 0 'warning: .*has changed' kickdrift resume good --force ./changed.so --allow-changed-force

# That plugin has only the scalar backend.
[[ $(kickdrift info | sed -n 's/^auto *//p') == scalar ]] || grep -q 'spring runs on scalar' stderr.txt
