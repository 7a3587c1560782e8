#!/usr/bin/env bash
# A C program on libkickdrift-io, and the command on what that program leaves.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

read -ra program <<<"${LIBRARY_TEST:?}"
same "$(LC_ALL=C "${program[@]}" ${HAVE_HDF5:+h5} 2>&1)" 'the decimal mark is .'

kickdrift resume cancelled.ckpt -o by_command.csv
cmp unbroken.csv by_command.csv
