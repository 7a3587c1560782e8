test_laws = tests/laws/ageing.so tests/laws/forced.so tests/laws/meddling.so tests/laws/vocabulary.so
check_DATA += $(test_laws) tests/locales
CLEANFILES += $(test_laws)

TESTS += tests/frozen.sh tests/kit.sh tests/self_test.sh
EXTRA_DIST += $(test_laws:.so=.c) tests/laws/faulty.c tests/laws/handmade.c tests/kit.sh tests/self_test.sh \
    tests/frozen.sh tests/frozen tests/reference

if HAVE_CHECK
check_PROGRAMS += tests/unit/unit tests/failures
TESTS += tests/unit/unit tests/failures
test_cppflags = $(AM_CPPFLAGS) $(CHECK_CFLAGS) -DREFERENCE_FOLDER='"$(abs_srcdir)/tests/reference"'

tests_unit_unit_SOURCES = $(proof_sources) cli/report.c \
    tests/unit/accuracy.c \
    tests/unit/clock.c \
    tests/unit/contract.c \
    tests/unit/forces.c \
    tests/unit/golden.c \
    tests/unit/kernels.c \
    tests/unit/main.c \
    tests/unit/methods.c \
    tests/unit/plugins.c \
    tests/unit/proofs.c \
    tests/unit/reference.c \
    tests/unit/refusals.c \
    tests/unit/support.c tests/unit/support.h \
    tests/unit/threads.c \
    tests/unit/vocabulary.c \
    tests/unit/watching.c
tests_unit_unit_CPPFLAGS = $(test_cppflags)
tests_unit_unit_LDADD = libkickdrift.la $(CHECK_LIBS) -lm
tests_unit_unit_LDFLAGS = -no-install

tests_failures_SOURCES = tests/failures.c tests/unit/main.c
tests_failures_CPPFLAGS = $(test_cppflags)
tests_failures_LDADD = libkickdrift.la $(CHECK_LIBS)
tests_failures_LDFLAGS = -static -Wl,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=free,--wrap=pthread_create
else
check-local:
	@echo 'The unit tests were not run: Check is missing. On Debian, install check, and configure again.'
endif

# A locale with a decimal comma. Without the system's locale sources, the tests that need it do not run.
tests/locales:
	$(AM_V_GEN)$(MKDIR_P) $@ && { localedef -i de_DE -f UTF-8 $@/de_DE.UTF-8 || true; }

clean-local:
	rm -rf tests/locales .libs

# For another CPU or architecture: make check EMULATOR='qemu-x86_64 -cpu Nehalem'
emulated = $(if $(EMULATOR),$(abs_builddir)/libtool --mode=execute $(EMULATOR))
LOG_COMPILER = $(emulated)
TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = \
    export KICKDRIFT='$(strip $(emulated) $(abs_builddir)/kickdrift)' \
        KICKDRIFT_MPI='$(if $(EMULATOR),,$(if $(filter kickdrift-mpi,$(bin_PROGRAMS)),$(abs_builddir)/kickdrift-mpi))' \
        CC='$(CC)' KICKDRIFT_CC='$(abs_builddir)/kickdrift-cc' \
        KICKDRIFT_PLUGIN_PATH='$(abs_builddir)/forces:$(abs_builddir)/tests/laws' \
        HAVE_HDF5='$(if $(HDF5_LIBS),yes)' $(if $(EMULATOR),NO_THREADS_AFTER_FORK=yes); \
    if test -f tests/locales/de_DE.UTF-8/LC_NUMERIC; then export LOCPATH='$(abs_builddir)/tests/locales'; fi;
