#!/usr/bin/env bash
# Signals and standard streams, as for any Unix command.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

endless=(run --generate disc:n=100 --force galaxy --dt 0.5 --steps 1e12)

has_ended() {
    ! kill -0 "$1" 2>/dev/null
}

# ends_with STATUS: the last job in the background does so.
ends_with() {
    local status=0
    wait_for has_ended $!
    wait $! || status=$?
    same "$status" "$1"
}

# A pipe that nobody reads is full by the time that the process sleeps.
is_asleep() {
    grep -qs 'pipe_write' "/proc/$1/wchan"
}
mkfifo pipe
for signal in INT:130 TERM:143 HUP:129 "USR1:$((128 + $(kill -l USR1)))"; do
    exec 3<>pipe
    env --default-signal "${command[@]}" "${endless[@]}" --every 1 -o - >pipe 2>stderr.txt &
    wait_for is_asleep $!
    kill "-${signal%:*}" $!
    ends_with "${signal#*:}"
    grep -q '^kickdrift: interrupted' stderr.txt
    exec 3<&-
done

# Ctrl-C goes to the whole group, and bash leaves a loop only if the command died of it.
# shellcheck disable=SC2016 # for the inner shell
env --default-signal setsid bash -c 'for run in 1 2; do echo "$run" >>runs.txt; "$@"; done' loop \
    "${command[@]}" "${endless[@]}" --checkpoint loop.ckpt &
wait_for test -s loop.ckpt
kill -INT -- -$!
ends_with 130
same "$(cat runs.txt)" 1

# One step of so many sources takes minutes.
env --default-signal "${command[@]}" run --generate cloud:n=1e6 --force gravity:gm=1e-6 --force drag:linear=1 \
    --method rk4 --precision float64 --dt 0.01 --steps 9 --threads 1 -o long.csv &
wait_for test -e long.csv.kdk-partial
press_again() {
    sleep 0.1
    ! kill -INT $! 2>/dev/null
}
wait_for press_again
ends_with 130

# Ignored signals stay ignored, so SIGTERM is the first that counts.
env --ignore-signal=INT,HUP "${command[@]}" "${endless[@]}" --checkpoint ignoring.ckpt &
wait_for test -s ignoring.ckpt
kill -INT $!
kill -HUP $!
kill -TERM $!
ends_with 143

# A closed stream stays closed, and no file takes its place.
printf 'x,vx\n0,0\n1,0\n' >in.csv
job=(run in.csv --force kepler:gm=1 --dt 0.1 --steps 3 --every 1)
kickdrift "${job[@]}" -o whole.csv
without_output() {
    kickdrift "$@" >&-
}
exits 1 'cannot write to standard output' without_output "${job[@]}" -o - --checkpoint c
kickdrift resume c -o resumed.csv
cmp whole.csv resumed.csv
kickdrift "${job[@]}" -o quiet.csv --checkpoint d <&- >&- 2>&-
cmp whole.csv quiet.csv
exits 1 'cannot read standard input' kickdrift run - --dt 1 --steps 1 <&-
no_partial_files
