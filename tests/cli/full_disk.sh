#!/usr/bin/env bash
# A full disk loses nothing. The disk is a small tmpfs in a namespace of this test's own.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

mkdir disk
if [[ ${1:-} != inside ]]; then
    unshare -rm mount -t tmpfs -o size=64k tmpfs disk 2>/dev/null || skip "cannot mount a tmpfs in a namespace"
    srcdir=$root unshare -rm bash "$root/tests/cli/full_disk.sh" inside
    exit
fi
mount -t tmpfs -o size=4m tmpfs disk
trap 'umount disk; clean_up' EXIT

# leave KIB: fills the disk but for so much.
leave() {
    rm -f disk/ballast
    head -c $(($1 * 1024)) /dev/zero >disk/room
    cat /dev/zero >disk/ballast 2>/dev/null || true
    rm disk/room
}

job=(run --generate disc:n=500 --force galaxy --dt 0.5 --steps 40 --every 2)
for format in csv ${HAVE_HDF5:+h5}; do
    rm -f disk/*
    kickdrift "${job[@]}" -o "unbroken.$format"
    echo precious >"disk/out.$format"
    leave 100
    refuses 1 "cannot write disk/out.$format: No space" "${job[@]}" -o "disk/out.$format"

    # It fills under a snapshot or a checkpoint, twice, and then under the output.
    leave 300
    refuses 1 'cannot write disk/c.*No space' \
        "${job[@]}" -o "disk/out.$format" --checkpoint disk/c --checkpoint-every 1e-9
    leave 40
    refuses 1 'cannot write disk/c.*No space' resume disk/c
    leave 600
    refuses 1 "out.$format: No space" resume disk/c
    same "$(cat "disk/out.$format")" precious
    no_partial_files

    rm disk/ballast
    kickdrift resume disk/c
    cmp "unbroken.$format" "disk/out.$format"
done
