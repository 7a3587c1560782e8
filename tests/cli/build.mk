command_tests = \
    tests/cli/actions.sh \
    tests/cli/adaptive.sh \
    tests/cli/bad_input.sh \
    tests/cli/catalogues.sh \
    tests/cli/checkpoint_damage.sh \
    tests/cli/continuation.sh tests/cli/csv.sh \
    tests/cli/elements.sh \
    tests/cli/encounters.sh \
    tests/cli/ensembles.sh \
    tests/cli/evaluate.sh \
    tests/cli/events.sh \
    tests/cli/formula_plugins.sh \
    tests/cli/formulas.sh \
    tests/cli/full_disk.sh \
    tests/cli/h5md_readers.sh \
    tests/cli/hdf5.sh \
    tests/cli/help.sh \
    tests/cli/job_files.sh \
    tests/cli/kills.sh \
    tests/cli/late_starts.sh \
    tests/cli/library.sh \
    tests/cli/locale.sh \
    tests/cli/memory.sh \
    tests/cli/models.sh \
    tests/cli/mpi.sh \
    tests/cli/n_body.sh \
    tests/cli/old_files.sh \
    tests/cli/outputs.sh \
    tests/cli/picture_options.sh \
    tests/cli/pictures.sh \
    tests/cli/planets.sh \
    tests/cli/progress.sh \
    tests/cli/rescaling.sh \
    tests/cli/restart.sh \
    tests/cli/run.sh \
    tests/cli/sections.sh \
    tests/cli/signals.sh \
    tests/cli/snapshots.sh \
    tests/cli/unit_files.sh \
    tests/cli/units.sh \
    tests/cli/unresolved.sh \
    tests/cli/widening.sh
TESTS += $(command_tests)
EXTRA_DIST += $(command_tests) tests/cli/common.sh tests/cli/data tests/cli/fuzz.c \
    tests/cli/fuzz_seeds tests/cli/h5md_readers.py

check_PROGRAMS += tests/cli/library
tests_cli_library_SOURCES = tests/cli/library.c
tests_cli_library_LDADD = libkickdrift-io.la libkickdrift.la -lm
tests_cli_library_LDFLAGS = -no-install

# make fuzz [FUZZ_SECONDS=N] needs clang and its libFuzzer.
FUZZ_CC = clang
FUZZ_SECONDS = 180
# The core's sources are compiled again too, so that the fuzzer sees into the parser of formulas.
fuzz-parsers: tests/cli/fuzz.c $(option_sources) $(io_sources) $(if $(HDF5_LIBS),$(h5md_sources)) \
    $(libkickdrift_la_SOURCES) $(variants) $(recorders) libdigits.la
	$(AM_V_CCLD)$(FUZZ_CC) $(AM_CPPFLAGS) -I. $(io_cflags) $(libkickdrift_la_CFLAGS) $(EXACT_CFLAGS) -g -O1 \
	    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $(filter %.c,$^) \
	    $(patsubst %.la,.libs/%.a,$(filter %.la,$^)) $(SLEEF_LIBS) $(io_libraries) -o $@
.PHONY: fuzz
fuzz: fuzz-parsers
	$(MKDIR_P) fuzz-corpus
	./fuzz-parsers -max_total_time=$(FUZZ_SECONDS) -timeout=10 fuzz-corpus $(srcdir)/tests/cli/fuzz_seeds \
	    $(srcdir)/tests/cli/data/catalogues
CLEANFILES += fuzz-parsers
