# The reader of CSV and of the command line, which the fuzz target builds too.
parser_sources = \
    cli/buffer.c cli/buffer.h \
    cli/csv_decimal.c cli/csv_decimal.h \
    cli/csv_header.c cli/csv_header.h \
    cli/csv_input.c \
    cli/csv_lines.c cli/csv_lines.h \
    cli/flags.c \
    cli/number.c cli/number.h \
    cli/options.c cli/options.h \
    cli/report.c cli/report.h \
    cli/run_options.c \
    cli/schedule.c cli/schedule.h \
    cli/table.c cli/table.h

# kickdrift and kickdrift-mpi are this, and one implementation of ranks.h.
noinst_LIBRARIES = libcommand.a
libcommand_a_SOURCES = $(parser_sources) $(self_test_sources) \
    cli/catalog.c \
    cli/chart.c cli/chart.h \
    cli/checkpoint.h cli/checkpoint_read.c cli/checkpoint_write.c \
    cli/checksum.c cli/checksum.h \
    cli/column_types.c cli/column_types.h \
    cli/commands.h \
    cli/csv_output.c \
    cli/energy.c cli/energy.h \
    cli/forces.c \
    cli/frame.c cli/frame.h \
    cli/gnuplot.c cli/gnuplot.h \
    cli/help.c cli/help.h \
    cli/input.c cli/input.h \
    cli/interrupt.c cli/interrupt.h \
    cli/job.h \
    cli/load.c \
    cli/output.c cli/output.h \
    cli/picture.c cli/picture.h \
    cli/plot.c \
    cli/progress.c cli/progress.h \
    cli/ranks.h \
    cli/replacement.c cli/replacement.h \
    cli/resume.c \
    cli/run.c cli/run.h \
    cli/settings.c \
    cli/share.c \
    cli/spool.c cli/spool.h \
    cli/stepping.c cli/stepping.h \
    cli/summary.c cli/summary.h
if HAVE_HDF5
libcommand_a_SOURCES += \
    cli/h5.c cli/h5.h \
    cli/h5_column.c cli/h5_column.h \
    cli/h5_input.c \
    cli/h5_metadata.c cli/h5_metadata.h \
    cli/h5_output.c
else
libcommand_a_SOURCES += cli/h5_absent.c
endif
libcommand_a_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) $(ZLIB_CFLAGS) $(HDF5_CFLAGS)
command_libraries = libcommand.a libkickdrift.la $(CSV_LIBS) $(JANSSON_LIBS) $(ZLIB_LIBS) $(HDF5_LIBS) -lm

bin_PROGRAMS += kickdrift
kickdrift_SOURCES = cli/main.c cli/ranks_single.c
kickdrift_LDADD = $(command_libraries)
dist_man_MANS += cli/kickdrift.1

if HAVE_MPI
bin_PROGRAMS += kickdrift-mpi
kickdrift_mpi_SOURCES = cli/main.c cli/ranks_mpi.c
kickdrift_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
kickdrift_mpi_LDADD = $(command_libraries) $(MPI_LIBS)
dist_man_MANS += cli/kickdrift-mpi.1
endif

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = cli/completion/kickdrift
