#!/usr/bin/env bash
# The command on an OpenCL device.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

job=(run --generate disc:n=1000 --force galaxy --dt 0.5)
expected=$(digest "${job[@]}" --steps 200)
kickdrift info | grep '^gpu:0 ' | grep -qv unfit
same "$(digest "${job[@]}" --steps 200 --backend gpu)" "$expected"
same "$(kickdrift "${job[@]}" --steps 1 --backend gpu:0 --json | field backend)" gpu:0
kickdrift verify | grep -c 'gpu:0: ' | grep -qx 4
kickdrift check plummer | grep -q 'gpu:0: float64 against scalar'
kickdrift check pendulum | grep -q 'outside the bit contract'
exits 0 'outside the bit contract' kickdrift run --generate cloud:n=9 --force pendulum --dt 0.1 --steps 5 --backend gpu

# Snapshots, a section, step halving, and a checkpoint from the CPU. The lost device, below, leaves one for the way back.
for backend in scalar gpu; do
    kickdrift "${job[@]}" --at 1.2,7,30 --track rmin --backend $backend -o "frames-$backend.csv"
    kickdrift "${job[@]}" --until 3000 --section z=0 --backend $backend --events "crossings-$backend.csv"
    kickdrift "${job[@]}" --until 30 --precision float64 --tolerance 1e-4 --backend $backend -o "halved-$backend.csv"
done
cmp frames-scalar.csv frames-gpu.csv
cmp crossings-scalar.csv crossings-gpu.csv
cmp halved-scalar.csv halved-gpu.csv
exits 1 'cannot write' within 400 kickdrift "${job[@]}" --steps 200 --every 10 -o cut.csv --checkpoint cut.ckpt \
    --checkpoint-every 1e-9
same "$(digest resume cut.ckpt --backend gpu)" "$expected"

# One kernel serves other steps and values, and one that is damaged on disk is built again.
export XDG_CACHE_HOME=$PWD/cache POCL_CACHE_DIR=${POCL_CACHE_DIR-$PWD/pocl}
kickdrift "${job[@]}" --steps 1 --backend gpu
kept=$(stat -c '%i %n' cache/kickdrift/*.bin)
kickdrift run --generate disc:n=77 --force galaxy:disc_a=2 --dt 0.1 --steps 9 --backend gpu
same "$(stat -c '%i %n' cache/kickdrift/*.bin)" "$kept"
truncate -s 1000 cache/kickdrift/*.bin
same "$(digest "${job[@]}" --steps 200 --backend gpu)" "$expected"

# Nothing falls back to the CPU.
"$KICKDRIFT_CC" "$root/forces/mechanics/spring.c" --backends=scalar -o old.so
refuses 1 'rebuild it' run --generate disc:n=9 --force ./old.so --dt 1 --steps 1 --backend gpu
refuses 2 'at most 64 sources' run --generate cloud:n=65 --force gravity:gm=1 --dt 1 --steps 1 --backend gpu
refuses 1 'no gpu:99' "${job[@]}" --steps 1 --backend gpu:99
refuses 2 'gpu:N' "${job[@]}" --steps 1 --backend gpu:first
OCL_ICD_VENDORS=$PWD/cache refuses 1 'finds no device.*/etc/OpenCL/vendors/nvidia.icd' "${job[@]}" --steps 1 --backend gpu
KICKDRIFT_GPU_MEMORY=100 refuses 1 'too little memory' "${job[@]}" --steps 1 --backend gpu
sed 's/a\[0\] = /if (x[0][0] > 0) a[0] = /' "$root/forces/mechanics/spring.c" >peeking.c
"$KICKDRIFT_CC" peeking.c --backends=gpu
refuses 2 'looks at single lanes' run --generate disc:n=9 --force ./peeking.so --dt 1 --steps 1 --backend gpu

sed 's/a\[0\] = /kdk_real y[] = {2 * x[0]}; __builtin_memcpy(a, y, sizeof y); a[0] += /' \
    "$root/forces/mechanics/spring.c" >copying.c
"$KICKDRIFT_CC" copying.c --backends=gpu
refuses 2 'copies lanes as bytes' run --generate disc:n=9 --force ./copying.so --dt 1 --steps 1 --backend gpu

$CC -shared -fPIC "$root/tests/gpu/faults.c" -o faults.so -ldl
faulty() {
    FAULT=$1 LD_PRELOAD=$PWD/faults.so XDG_CACHE_HOME=$PWD/cache-$1 kickdrift "${@:2}"
}
faulty subnormals info | grep -q 'unfit: .*subnormal'
exits 1 'is unfit' faulty subnormals "${job[@]}" --steps 1 --backend gpu
exits 1 'unfit for this job' faulty liberties "${job[@]}" --steps 9 --backend gpu
exits 1 'could not build' faulty build "${job[@]}" --steps 1 --backend gpu
exits 0 'building a kernel for' faulty slow "${job[@]}" --steps 1 --backend gpu
exits 1 'ran out of memory' faulty memory "${job[@]}" --steps 1 --backend gpu
exits 1 'was lost' faulty lost "${job[@]}" --steps 300000 --backend gpu --checkpoint lost.ckpt --checkpoint-every 0.1 -o lost.csv
[[ ! -e lost.csv ]]
same "$(digest resume lost.ckpt --backend auto)" "$(digest "${job[@]}" --steps 300000)"

$CC -shared -fPIC "$root/tests/gpu/cards.c" -o cards.so -ldl
# with_cards CARDS COMMAND...
with_cards() {
    rm -f contexts
    env CARDS="$1" POCL_DEVICES="${1//?/pthread }" LD_PRELOAD="$PWD/cards.so" "${@:2}"
}
with_cards AIFDN "${command[@]}" info >info.txt
same "$(awk '/^gpu/ { print $2 }' info.txt | xargs)" 'F2, D3, N4, I1,'
grep -q 'F2.*unfit: .*subnormal' info.txt
grep -q 'N4.*unfit: .*no float64' info.txt
same "$(xargs <contexts)" '0opens3 0closes3 0opens1 0closes1'
same "$(with_cards NI "${command[@]}" "${job[@]}" --steps 1 --backend gpu --json | field backend)" gpu:1
exits 1 'finds no device' with_cards A "${command[@]}" "${job[@]}" --steps 1 --backend gpu
if [[ -n ${KICKDRIFT_MPI:-} ]]; then
    UCX_TLS=self,sm mpiexec -n 4 env CARDS=IDND POCL_DEVICES='pthread pthread pthread pthread' LD_PRELOAD="$PWD/cards.so" \
        "$KICKDRIFT_MPI" "${job[@]}" --steps 200 --backend gpu --json </dev/null >ranks.json
    same "$(field digest <ranks.json)" "$expected"
    same "$(sort contexts | xargs)" '0opens1 1opens1 2opens3 3opens3'
fi

# A simulator that checks every access, on a kernel with tables, an ephemeris and watchers.
small=(run "$reference/asteroids.initial.csv" --force gravity --force mcmillan17:scale=1e-6 --dt 0.01 --steps 3 --track rmin)
oclgrind --data-races --log grind.log "${command[@]}" "${small[@]}" --backend gpu --json >ground.json
same "$(field digest <ground.json)" "$(digest "${small[@]}")"
[[ ! -s grind.log ]] || fail "$(head -n 20 grind.log)"
# Its --uninitialized forgets a buffer's other rows when one is written, so unwritten memory is filled instead.
same "$(faulty litter "${small[@]}" --backend gpu --json | field digest)" "$(digest "${small[@]}")"
