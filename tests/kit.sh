#!/usr/bin/env bash
# A user's own law: building it, checking it, and the files that are refused.
# shellcheck source=tests/cli/common.sh
source "${srcdir:?}/tests/cli/common.sh"

# The example's force has the bundled one's bits, even when asked for fast arithmetic.
cp "$root/examples/plummer.c" 'my law.c'
"$KICKDRIFT_CC" 'my law.c' -Ofast -ffp-contract=fast -ftree-vectorize
cloud=(run --generate "cloud:n=100,seed=1" --dt 0.01 --steps 100)
same "$(digest "${cloud[@]}" --force './my law.so:b=0.3')" "$(digest "${cloud[@]}" --force plummer:b=0.3)"

# A plugin without this CPU's backend runs on a narrower one.
"$KICKDRIFT_CC" 'my law.c' --backends=scalar -o narrow.so
same "$(digest "${cloud[@]}" --force ./narrow.so)" "$(digest "${cloud[@]}" --force plummer)"
kickdrift check ./narrow.so

# A law in physical units passes the check, and a warning about a law is shown.
sed 's/T^2", 1,/T^2", 4.3e7,/; s/"L", 1,/"L", 3000,/; s/kdk_real s = /int spare; &/' 'my law.c' >parsecs.c
exits 0 'unused variable' "$KICKDRIFT_CC" parsecs.c --backends=scalar
kickdrift check ./parsecs.so

# mistake EDIT PATTERN: the compiler's message, given once.
mistake() {
    sed "$1" 'my law.c' >wrong.c
    exits 1 "$2" "$KICKDRIFT_CC" wrong.c
    same "$(grep -c 'error: \|has no law' stderr.txt)" 1
    [[ ! -e wrong.so ]] || fail "a plugin was written"
}
mistake 's/-p.gm \/ (s /-p.mass \/ (s /' mass
mistake 's/kdk_real s = /&kdk_narrow(t) + /' KDK_READS_TIME
mistake "/^KDK_ACCELERATION/,\$d" 'has no law'
mistake 's/KDK_SPATIAL/KDK_DIMENSION(65)/' 'needs a shape'
sed 's/kdk_real s = /&v[0] + /' 'my law.c' >wrong.c
exits 1 KDK_READS_VELOCITY "$KICKDRIFT_CC" wrong.c
exits 1 'cannot read' "$KICKDRIFT_CC" absent.c
exits 2 'no law was given' "$KICKDRIFT_CC"
exits 2 'unknown backend' "$KICKDRIFT_CC" 'my law.c' --backends=sse
exits 2 overwrite "$KICKDRIFT_CC" 'my law.c' -o 'my law.c'
exits 1 "no-such-compiler" env CC=no-such-compiler "$KICKDRIFT_CC" 'my law.c'

# found PLUGIN LINE: check fails, on that line.
found() {
    refuses 1 'fails [0-9]+ of the checks' check "$1"
    grep -q "^FAIL .*$2" stdout.txt || fail "$2 was not found: $(cat stdout.txt)"
}
widest=$(kickdrift "${cloud[@]}" --json | field backend)
faulty() {
    "$KICKDRIFT_CC" "$root/tests/laws/faulty.c" "-DFAULT=$1" "--backends=$widest" -o faulty.so
}
faulty NONE
kickdrift check ./faulty.so
faulty WRONG_POTENTIAL
found ./faulty.so gradient
faulty CANCELS_IN_FLOAT32
found ./faulty.so 'float32 against float64'
if [[ $widest != scalar ]]; then
    faulty DEPENDS_ON_BACKEND
    found ./faulty.so 'against scalar'
    faulty READS_NEIGHBOUR
    found ./faulty.so 'bad neighbours'
fi

handmade() {
    read -ra compiler <<<"${CC:?}"
    "${compiler[@]}" -shared -fPIC -O1 -ffp-contract=off -I"$root/core/include" "$root/tests/laws/handmade.c" -o "$@"
}
handmade merged.so
found ./merged.so 'fused against plain'

# Files that cannot serve are refused by name.
handmade newer.so -DVERSION=2
handmade short.so -DSIZE=16
handmade nothing.so -Dkdk_plugin_descriptor=something_else
cp narrow.so foreign.so
printf '\x15' | dd of=foreign.so bs=1 seek=18 conv=notrunc status=none
mkdir folder.so
refuses 1 'newer.so needs plugin ABI 2' check ./newer.so
refuses 1 'short.so .*earlier release; rebuild it' check ./short.so
refuses 1 'nothing.so .*does not export kdk_plugin_descriptor' check ./nothing.so
for file in foreign.so folder.so wrong.c; do refuses 1 "cannot load the plugin .*/$file: .*kickdrift-cc" check ./$file; done
refuses 1 'absent.so: No such file' check ./absent.so
refuses 2 'one force' check
