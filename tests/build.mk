include tests/laws/build.mk
include tests/unit/build.mk
include tests/cli/build.mk

check_DATA += tests/locales
TESTS += tests/frozen.sh
EXTRA_DIST += tests/cross tests/frozen.sh tests/frozen tests/reference
# Cancels the built-in rule that would make the folder tests/frozen from tests/frozen.sh.
%: %.sh

check_PROGRAMS += tests/frozen-records-1.0 tests/frozen-records-1.1
tests_frozen_records_1_0_SOURCES = tests/frozen/1.0/records.c
tests_frozen_records_1_0_LDADD = libkickdrift.la
tests_frozen_records_1_0_LDFLAGS = -no-install
tests_frozen_records_1_1_SOURCES = tests/frozen/1.1/records.c
tests_frozen_records_1_1_LDADD = libkickdrift.la
tests_frozen_records_1_1_LDFLAGS = -no-install

# A locale with a decimal comma. Without the system's locale sources, the unit test that needs it does not
# run, or fails if CI is set.
tests/locales:
	$(AM_V_GEN)$(MKDIR_P) $@ && localedef -i de_DE -f UTF-8 $@/de_DE.UTF-8 || rm -rf $@

clean-local:
	rm -rf tests/locales .libs site wasm-objects

# These need an OpenCL device, which the other tests are kept from, since every kernel takes seconds to build.
EXTRA_DIST += tests/gpu
.PHONY: check-gpu
check-gpu:
	TEST_GPU=yes CK_RUN_SUITE=gpu $(MAKE) $(AM_MAKEFLAGS) check TESTS='tests/unit/unit tests/gpu/command.sh'

# For another CPU or architecture: make check EMULATOR='qemu-x86_64 -cpu Nehalem'
emulated = $(if $(EMULATOR),$(abs_builddir)/libtool --mode=execute $(EMULATOR))
LOG_COMPILER = $(emulated)
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = \
    export KICKDRIFT='$(strip $(emulated) $(abs_builddir)/kickdrift)' \
        KICKDRIFT_MPI='$(if $(EMULATOR),,$(if $(filter kickdrift-mpi,$(bin_PROGRAMS)),$(abs_builddir)/kickdrift-mpi))' \
        FROZEN_RECORDS='$(strip $(emulated) $(abs_builddir)/tests/frozen-records)' \
        LIBRARY_TEST='$(strip $(emulated) $(abs_builddir)/tests/cli/library)' \
        CC='$(CC)' KICKDRIFT_CC='$(abs_builddir)/kickdrift-cc' \
        KICKDRIFT_PLUGIN_PATH='$(abs_builddir)/forces:$(abs_builddir)/tests/laws' \
        HAVE_HDF5='$(if $(HDF5_LIBS),yes)' $(if $(EMULATOR),NO_THREADS_AFTER_FORK=yes); \
    if test -z "$$TEST_GPU"; then export OCL_ICD_VENDORS=/nonexistent; fi; \
    if test -f tests/locales/de_DE.UTF-8/LC_NUMERIC; then export LOCPATH='$(abs_builddir)/tests/locales'; fi;
