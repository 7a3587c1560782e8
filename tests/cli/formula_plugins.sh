#!/usr/bin/env bash
# A formula that kickdrift-cc builds has the bits of the interpreted one.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"


# shellcheck disable=SC2016 # it must reach the parser as it is
exits 2 'at character 3 of the formula' "$KICKDRIFT_CC" --potential='x+$(touch ran)`touch ran`'
[[ ! -e ran && ! -e formula.so ]]
exits 2 'one law' "$KICKDRIFT_CC" --potential=x --event=x
kickdrift forces --potential='-gm/sqrt(r^2 + b^2); gm, b=0.3' | grep -E '^  gm +L\^3/T\^2 +required'

potential='-gm/sqrt(r^2 + int^2) + 0.01*log(1 + R^2)*cos(t) + max(z, 0)^2; gm=1, int=0.3'
ring='x*y/r - a; a=0.1'
"$KICKDRIFT_CC" --backends=scalar --potential="$potential" -o potential.so
"$KICKDRIFT_CC" --backends=scalar --event="$ring" -o ring.so
for how in '--dt 0.01 --method symplectic-euler --precision float32' '--dt 0.01 --method rk4 --precision float64' \
    '--tolerance 1e-5 --precision compensated' '--tolerance 1e-9'; do
    read -ra run <<<"run --generate cloud:n=40 --until 2 $how"
    same "$(digest "${run[@]}" --force ./potential.so --stop-when ./ring.so:up)" \
        "$(digest "${run[@]}" --potential="$potential" --stop-when "$ring:up")"
done
kickdrift check ./potential.so | grep 'scalar: against the interpreter.*the same bits'
kickdrift check --potential="$potential" | grep 'gradient of the potential'

# A plugin without a graph steps, and `check` says so. One whose graph is another law is found out.
drag='-c*vx*abs(vy), -c*vy if x > 0 else 0, c*tanh(z); c=0.1'
kickdrift forces --source --acceleration="$drag" >drag.c
"$KICKDRIFT_CC" --backends=scalar drag.c
run=(run --generate cloud:n=40 --until 2 --force kepler --dt 0.01 --method rk4)
same "$(digest "${run[@]}" --force ./drag.so)" "$(digest "${run[@]}" --acceleration="$drag")"
kickdrift check ./drag.so | grep 'graph.*it has none'
refuses 1 'formula has no graph' evaluate - --force ./drag.so <<<$'x,y,z\n1,1,1'
sed -i 's/^    a\[0\] = .*/&\n#ifdef KDK_TRACES\na[0] = -a[0];\n#endif/' drag.c
"$KICKDRIFT_CC" --backends=gpu drag.c
refuses 1 'fails' check ./drag.so
grep '^FAIL.*against the interpreter' stdout.txt
