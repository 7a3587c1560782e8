ACLOCAL_AMFLAGS = -I m4
@ENFORCE_EXACT_CFLAGS@

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/core/include -I$(srcdir)
AM_CFLAGS = -std=c17 -Wall -Wextra -Wno-psabi -pthread

# Each folder's fragment adds to these.
bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
noinst_LTLIBRARIES =
check_DATA =
dist_man_MANS =
TESTS =
CLEANFILES =
EXTRA_DIST = LICENSE README.md quickstart

include core/build.mk
include forces/build.mk
include cli/self_test/build.mk
include cli/build.mk
include tests/build.mk
