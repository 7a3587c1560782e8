test_laws = tests/laws/ageing.so tests/laws/arenstorf.so tests/laws/onset.so tests/laws/pulse.so tests/laws/forced.so tests/laws/lookups.so tests/laws/meddling.so tests/laws/vocabulary.so tests/laws/wave.so
check_DATA += $(test_laws)
CLEANFILES += $(test_laws)

TESTS += tests/kit.sh tests/language.sh tests/self_test.sh
EXTRA_DIST += $(test_laws:.so=.c) tests/laws/faulty.c tests/laws/few_axes.c tests/laws/handmade.c \
    tests/laws/natural.c tests/kit.sh tests/language.sh tests/self_test.sh
