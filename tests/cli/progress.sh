#!/usr/bin/env bash
# On a terminal there is a progress bar, and Ctrl-C ends the run.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

script -qec true /dev/null </dev/null || skip "script cannot make a terminal"

press_control_c() {
    wait_for grep -Eqs '\[[# ]+\] +[0-9]+% +[0-9]+:[0-9]{2}:[0-9]{2} left' screen.txt
    printf '\003'
    wait_for grep -q interrupted screen.txt
}
endless="$KICKDRIFT run --generate disc:n=1000 --force galaxy --dt 0.5 --steps 1e10"
# A shell's background job ignores SIGINT, and the command would inherit that.
press_control_c | SHELL=/bin/sh env --default-signal script -qfc "trap : INT; $endless; echo status \$?" screen.txt
grep -q 'status 130' screen.txt
