#!/usr/bin/env bash
# What users wrote against each release still works, and what they stored with it still opens.
# shellcheck source=tests/cli/common.sh
source "${srcdir:?}/tests/cli/common.sh"

read -ra compiler <<<"${CC:?}"

check_plugins() {
    local force precision
    printf 'x,vx,k\n1,2,3\n1,2,5\n' >stiff.csv
    "${compiler[@]}" -shared -fPIC "$release/plugin.c" -o plugin.so
    refuses 1 '; rebuild it' check ./plugin.so
    "${compiler[@]}" -shared -fPIC -I"$root/core/include" -xc - -o plugin.so <"$release/plugin.c"
    "$KICKDRIFT_CC" "$release/law.c" -o law.so
    for force in plugin law; do
        for precision in float32 float64; do
            # a = 1 + 4·2 − k − 2/4, then a kick and a drift of a half.
            kickdrift run stiff.csv --force uniform:ax=1 --force "./$force.so:ramp=4,stiffness=@k" --t0 2 --dt 0.5 \
                --steps 1 --method symplectic-euler --precision $precision -o end.csv
            same "$(column vx end.csv) $(column x end.csv)" "4.75 3.75 3.375 2.875"
        done
    done
}

# alike STORED NEW BOUND ROWS: apart from those rows, no cell differs by more than the bound.
alike() {
    same "$(wc -l <"$2")" "$(wc -l <"$1")"
    paste -d '\n' "$1" "$2" | awk -F, -v bound="$3" -v rows="$4" '
        NR % 2 { old = $0; next }
        old !~ rows && split(old, cells) != NF { exit 1 }
        old !~ rows { for (i = 1; i <= NF; i++) if ($i "" != cells[i] "" && !(near($i, cells[i]))) exit 1 }
        function near(a, b) { return bound > 0 && a b ~ /^[-+.e0-9]+$/ && (a - b) ^ 2 <= bound ^ 2 * (b * b > 1 ? b * b : 1) }'
}

# without PATTERN: the CSV on standard input, less the columns of such a name and the units of those up to status.
without() {
    awk -F, -v pattern="^($1)\$" '{
        row = ""
        for (i = 1; i <= NF; i++) {
            if (NR == 1 && !past) sub(/ \(.*/, "", $i)
            past = past || $i == "status"
            if (NR == 1) { name = $i; sub(/ \(.*/, "", name); gone[i] = name ~ pattern }
            if (!gone[i]) row = row "," $i
        }
        print substr(row, 2)
    }'
}

# ends_as STORED ARGUMENT...: the command gives that run's output and summary.
ends_as() {
    local key added=- events=() bound rows keys=(bodies dimension method precision steps t escaped collided)
    [[ ! -f $1.events.csv ]] || events=(--events events.csv)
    kickdrift "${@:2}" "${events[@]}" -o end.csv --json >end.json
    read -r _ _ bound rows _ < <(sed -n "/^${1##*/} \S*$2/p" "$root/tests/frozen/changed.txt") || keys+=(digest)
    [[ $rows != - ]] || rows=
    # A new run names its units and its time, and an old checkpoint its units.
    [[ $2 == resume || $(head -n 1 "$1.csv") == *,t[,\ ]* ]] || added=t
    # The faller's step was always too long for it, and an eccentricity now waits for both apsides.
    sed -E '/faller/ { s/,unresolved,/,ok,/; s/\+unresolved,/,/ }' end.csv | without "$added|eccentricity" >bare.csv
    without eccentricity <"$1.csv" >stored.csv
    alike stored.csv bare.csv "${bound:-0}" "${rows:-^$}"
    [[ ! -f $1.events.csv ]] || alike "$1.events.csv" events.csv "${bound:-0}" "${rows:-^$}"
    for key in "${keys[@]}"; do
        same "$key $(field "$key" <end.json)" "$key $(field "$key" <"$1.json")"
    done
}

# reads_back OUTPUT: a run starts from its last frame, with its times, its statuses and the user's columns.
reads_back() {
    local still=(--dt 1 --steps 0 --precision float64) stored=${1%.*}.csv results name
    [[ $1 != */first-order.* ]] || still+=(--force decay --method rk4)
    results="t|(input_)?($(sed -E '1!d; s/.*,(vz|x1),(.*status).*/\2/; s/hit,//; s/,/|/g' "$stored"))"
    kickdrift run "$1" "${still[@]}" -o again.csv
    without "$results" <again.csv | cmp <(without "$results" <"$1.read") -
    without - <again.csv >bare.csv
    for name in t status; do
        [[ -z $(column $name "$stored") || " $(column $name "$stored")" == *" $(column $name bare.csv)" ]] ||
            fail "$1 lost its $name"
    done
}

check_runs() {
    local name arguments job stored file
    cp -f "$release"/*csv .
    for file in "$release"/laws/*.c; do
        [[ ! -f $file ]] || "$KICKDRIFT_CC" "$file" -o "$(basename "$file" .c).so"
    done
    while read -r name _ arguments; do
        echo "--- $name"
        stored=$release/runs/$name
        read -ra job <<<"$arguments"
        # It would now widen. Its stored job and its checkpoint name their precision.
        [[ $name != rescaled ]] || job+=(--precision float32)
        # Later flags have made its abbreviations ambiguous, but not in its checkpoint.
        [[ $name == abbreviated ]] || ends_as "$stored" run "${job[@]}"
        [[ ! -f $stored.job ]] || ends_as "$stored" run --job "$stored.job"
        for file in "$stored".{csv,ecsv} ${HAVE_HDF5:+"$stored.h5"}; do
            [[ ! -f $file.read ]] || reads_back "$file"
        done
        [[ -f $stored.ckpt ]] || continue
        for file in "$stored".ckpt*; do cat "$file" >"${file##*/}"; done
        ends_as "$stored" resume "$name.ckpt" --checkpoint-every 100
    done <"$release/runs.txt"
    same "$(sed -nE 's/^( *"[a-z_]+"):.*/\1/p' end.json | grep -Fxf "$release/keys.txt" | sort -u)" \
        "$(sort -u "$release/keys.txt")"
}

# An empty value is refused, in the name of the flag.
check_flags() {
    local subcommand flag
    while read -r subcommand flag _; do
        refuses 2 "^kickdrift: $flag " "$subcommand" "$flag="
    done <"$release/flags.txt"
}

for release in "$root"/tests/frozen/*/; do
    check_runs
    check_flags
    [[ ! -f $release/records.c ]] || read -ra restorer <<<"${FROZEN_RECORDS:?}-$(basename "$release")"
    "${restorer[@]}" restore "$release/records" | tr ' ' , >restored.csv
    tr ' ' , <"$release/records/digests.txt" >stored.csv
    alike stored.csv restored.csv 0 ^chaos
    alike stored.csv restored.csv "$(awk '$2 == "records" { print $3 }' "$root/tests/frozen/changed.txt")" '^$'
    [[ ! -f $release/plugin.c ]] || check_plugins
done
