#!/usr/bin/env bash
# Snapshots as long-form CSV.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

printf 'x,vx,name\n0,1,a\n0,2,b\n' >in.csv
kickdrift run in.csv --dt 0.5 --steps 5 --every 2 -o every.csv
same "$(head -n 2 every.csv)" $'snapshot,body_index,x,vx,t,status,name\n0,0,0,1,0,ok,a'
same "$(column snapshot every.csv) / $(column x every.csv)" '0 0 1 1 2 2 3 3 / 0 0 1 2 2 4 2.5 5'
kickdrift run in.csv --dt -0.5 --until -2 --every 2 -o back.csv
same "$(column t back.csv)" '0 0 -1 -1 -2 -2'

# A run starts from the last snapshot, of few bodies or of many.
same "$(kickdrift run every.csv --dt 1 --steps 1 --t0 2.5 -o -)" $'x,vx,t,status,name\n3.5,1,3.5,ok,a\n7,2,3.5,ok,b'
disc=(--force galaxy --dt 0.5)
kickdrift run --generate disc:n=5000 "${disc[@]}" --steps 6 --every 2 -o many.csv
same "$(digest run many.csv "${disc[@]}" --steps 4)" "$(digest run --generate disc:n=5000 "${disc[@]}" --steps 10)"
head -n -1 many.csv >cut.csv
refuses 1 'a snapshot ends after 4999 bodies' run cut.csv --dt 1 --steps 1

# Samples between steps are right, and leave the run untouched.
printf 'x,vx\n1,0\n' >spring.csv
spring=(run spring.csv --force spring:omega=1 --dt 0.01)
same "$(digest "${spring[@]}" --at 0.013,0.5,2 -o at.csv)" "$(digest "${spring[@]}" --until 2)"
same "$(column t at.csv)" '0.013 0.5 2'
read -r first second third <<<"$(column x at.csv)"
holds "abs($first - cos(0.013)) + abs($second - cos(0.5)) + abs($third - cos(2)) < 3e-5"
kickdrift "${spring[@]}" --steps 300 --at 1 -o at.csv
same "$(column t at.csv)" '1 3'
