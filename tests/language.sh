#!/usr/bin/env bash
# What users naturally write in a law either works, or gets one error and a hint that names the remedy.
# shellcheck source=tests/cli/common.sh
source "${srcdir:?}/tests/cli/common.sh"

cloud=(run --generate "cloud:n=100,seed=1" --dt 0.01 --steps 100)
widest=$(kickdrift "${cloud[@]}" --force spring --json | field backend)

# write STATEMENTS: law.c, with that body.
write() {
    cat >law.c <<END
#include <kickdrift/law.h>
#include <math.h>
KDK_LAW("law", KDK_SPATIAL | KDK_READS_TIME, "", "");
KDK_PARAMETERS((k, "1", 1, KDK_ANY, ""));
KDK_ACCELERATION(a, x, v, t, p) { $1 }
END
}

# kicked FORCE PRECISION ARGUMENT...: after one kick of dt = 1, in end.csv.
kicked() {
    kickdrift run start.csv --force "$1" --precision "$2" --method symplectic-euler --dt 1 --steps 1 -o end.csv \
        "${@:3}" --json >/dev/null
}

echo "--- numbers and times as arguments"
"$KICKDRIFT_CC" "$root/tests/laws/natural.c" "--backends=$widest" -Wextra -Werror
"$KICKDRIFT_CC" "$root/tests/laws/natural.c" --backends=scalar -DSPELLED_OUT -o spelled.so
for precision in float32 float64; do
    same "$(digest "${cloud[@]}" --precision $precision --force ./natural.so)" \
        "$(digest "${cloud[@]}" --precision $precision --force ./spelled.so)"
done

# In float32 this time would be rounded by 0.01.
write 'a[0] = kdk_sin(t); a[1] = KDK_C(-0.5) * x[0] + kdk_pow(x[0], 3); a[2] = kdk_splat(0);'
"$KICKDRIFT_CC" law.c --backends=scalar
printf 'x,y,vx,vy\n2,0,0,0\n' >start.csv
kicked ./law.so float32 --t0 1000000.01
holds "abs($(column vx end.csv) - sin(1000000.01)) < 2e-7 && $(column vy end.csv) == 7"
rm law.so

echo "--- fewer axes than three"
"$KICKDRIFT_CC" "$root/tests/laws/few_axes.c" "--backends=$widest" -o plane.so -Wextra -Werror
"$KICKDRIFT_CC" "$root/tests/laws/few_axes.c" "--backends=$widest" -o line.so -Wextra -Werror -DSHAPE=KDK_PER_AXIS
# Enough bodies for the pipelined loop.
{ echo x,y,vx,vy && printf '1,2,3,4\n%.0s' {1..200}; } >start.csv
distinct() {
    column "$1" end.csv | tr ' ' '\n' | sort -u
}
for backend in scalar "$widest"; do
    for precision in float32 float64; do
        kicked ./plane.so $precision --backend "$backend" # a = −(5 + 11 + 24 + 18) x
        same "$(distinct vx) $(distinct vy)" '-55 -112'
        kicked ./line.so $precision --backend "$backend" # −(1 + 3 + 24 + 18)·1 and −(4 + 8 + 36 + 45)·2
        same "$(distinct vx) $(distinct vy)" '-43 -182'
    done
done

echo "--- what C cannot do on lanes"
while IFS='|' read -r remedy statements; do
    write "$statements"
    exits 1 "^kickdrift-cc: hint: .*${remedy% }" "$KICKDRIFT_CC" law.c
    same "$statements $(grep -c 'error: \|vocabulary.h.* macro ' stderr.txt)" "$statements 1"
done <<'END'
KDK_C | a[0] = 0.1 * x[0];
KDK_C | a[0] = kdk_sqrt(kdk_sin(M_PI * x[0]));
KDK_C | for (int n = 0; n < 3; n++) a[n] = n * x[n];
KDK_C | a[0] = kdk_select(x[0] > 0.1, x[0], 0);
with kdk_splat | a[2] = 0;
with kdk_splat | kdk_real sum = 0.5; a[0] = sum;
with kdk_splat | a[0] = (kdk_real)0.5;
with kdk_splat | } KDK_POTENTIAL(x, t, p) { return 0;
need neither | a[0] = kdk_splat(p.k);
need neither | a[0] = KDK_C(p.k) * x[0];
cannot branch.*kdk_select | if (x[0] > 0) a[0] = x[0];
cannot branch.*kdk_select | a[0] = x[0] > 0 ? x[0] : x[1];
cannot branch.*for && | a[0] = kdk_select(x[0] > 0 && x[1] > 0, 1, 0);
cannot branch.*for && | a[0] = kdk_select(!(x[0] > 0), 1, 0);
mask.*kdk_select | a[0] = (x[0] > 0) * x[0];
libm.*kdk_sqrt | a[0] = sqrt(x[0]);
libm.*kdk_pow | a[0] = powf(x[0], 2);
power.*kdk_pow | a[0] = x[0] ^ 2;
declare it kdk_real | double r = kdk_sqrt(x[0]); a[0] = kdk_splat(r);
kdk_narrow | a[0] = x[0] * t;
kdk_narrow | a[0] = kdk_select(t < 5, x[0], 0);
p.exact.omega | a[0] = kdk_sin(p.k * t);
p.exact.omega | a[0] = kdk_sin(kdk_phase(p.k, t));
KDK_READS_VELOCITY | a[0] = kdk_dot(x, x) * kdk_narrow(v);
END
write 'a[0] = kdk_gamma(x[0]);'
exits 1 'hint: .*no such function' "$KICKDRIFT_CC" law.c
write 'a[0] = sqrt(x[0]);'
sed -i /math.h/d law.c
exits 1 'hint: libm.*kdk_sqrt' "$KICKDRIFT_CC" law.c
write 'a[0] = kdk_sin(t);'
sed -i 's/ | KDK_READS_TIME//' law.c
exits 1 'hint: .*KDK_READS_TIME' "$KICKDRIFT_CC" law.c

# To gcc, -0.5 is an expression in double, and no constant.
write 'a[0] = -0.5 * x[0];'
if "$KICKDRIFT_CC" law.c --backends=scalar 2>stderr.txt; then
    kicked ./law.so float32
    same "$(distinct vx)" 2.5
else
    grep -F 'KDK_C(-0.5) * x' stderr.txt
fi
