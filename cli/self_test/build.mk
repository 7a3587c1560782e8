property_sources = cli/self_test/properties.c cli/self_test/properties.h
self_test_sources = $(property_sources) \
    cli/self_test/check.c \
    cli/self_test/check_event.c \
    cli/self_test/sample_tables.c cli/self_test/self_test.h \
    cli/self_test/trial.c \
    cli/self_test/verdict.c \
    cli/self_test/verify.c \
    cli/self_test/verify_plot.c
