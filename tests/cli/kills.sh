#!/usr/bin/env bash
# Signals, and kill -9 at seeded random moments.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

format=csv
[[ -z ${HAVE_HDF5:-} ]] || format=h5
# An emulator needs fewer steps for a run to last some tenths of a second.
steps=$((${#command[@]} > 1 ? 200 : 12000))
job=(run --generate disc:n=600 --force galaxy --dt 0.5 --steps "$steps" --every $((steps / 100))
    --precision compensated --track rmin --stop-beyond 15 --threads 1)
expected=$(digest "${job[@]}" -o unbroken.$format)

# A run may finish before its kill, so rounds are repeated until enough kills have landed.
RANDOM=2026
kills=0
for ((round = 0; round < 40 && kills < 12; round++)); do
    rm -f run.ckpt* out.*
    next=("${job[@]}" -o "out.$format" --checkpoint run.ckpt --checkpoint-every 0.002)
    for ((try = 0; try < 6; try++)); do
        "${command[@]}" "${next[@]}" 2>messages.txt &
        wait_for test -e run.ckpt
        sleep "$(printf '0.%03d' $((RANDOM % (20 + 40 * try))))"
        kill -KILL $! 2>/dev/null || true
        status=0
        wait $! || status=$?
        ((status != 0)) || break
        ((status == 137)) || fail "status $status: $(cat messages.txt)"
        kills=$((kills + 1))
        next=(resume run.ckpt)
    done
    same "$(digest resume run.ckpt --checkpoint-every 100 --threads 2)" "$expected"
    cmp unbroken.$format out.$format
done
((kills >= 12)) || fail "only $kills kills landed"

# interrupt SIGNAL FILE ARGUMENT...: signals a run that would never end, once it has made the file.
interrupt() {
    env --default-signal "${command[@]}" run --generate disc:n=100 --force galaxy --dt 0.5 --steps 1e12 "${@:3}" &
    wait_for test -s "$2"
    kill "-$1" $!
    wait $!
}
echo precious >out.csv
exits 130 'interrupted' interrupt INT out.csv.kdk-partial -o out.csv --every 1e10
same "$(cat out.csv)" precious
[[ ! -e out.csv.kdk-partial ]] || fail "a partial file was left"
cp "${KICKDRIFT_PLUGIN_PATH%%:*}/spring.so" law.so
exits 130 'kickdrift resume int.ckpt --force ./law.so$' interrupt INT int.ckpt --checkpoint int.ckpt --force ./law.so

# The signal writes a checkpoint, since no other is due, and the run goes on from it.
"${command[@]}" "${job[@]}" --steps $((steps * 50)) -o out.csv --checkpoint term.ckpt &
wait_for test -s term.ckpt.snapshots
cp term.ckpt first.ckpt
kill -TERM $!
status=0
wait $! || status=$?
same $status 143
! cmp -s term.ckpt first.ckpt || fail "SIGTERM wrote no checkpoint"
exits 1 'cannot write term.ckpt.snapshots' within $(($(wc -c <term.ckpt.snapshots) / 1024 + 64)) \
    kickdrift resume term.ckpt
