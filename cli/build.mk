# From argv to a job, which the fuzz target builds too.
option_sources = \
    cli/options/arguments.c cli/options/options.h \
    cli/options/flags.c \
    cli/options/wording.c \
    cli/terminal/report.c cli/terminal/report.h

# kickdrift and kickdrift-mpi are this, and one implementation of ranks.h.
libcommand_a_SOURCES = $(option_sources) $(self_test_sources) \
    cli/commands/bodies.c \
    cli/commands/catalog.c cli/commands/commands.h \
    cli/commands/expand.c \
    cli/commands/follow.c \
    cli/commands/help.c cli/commands/help.h \
    cli/commands/plot.c \
    cli/commands/run.c \
    cli/commands/summary.c \
    cli/plot/cells.c \
    cli/plot/chart.h \
    cli/plot/draw.c \
    cli/plot/gnuplot.c cli/plot/gnuplot.h \
    cli/plot/jumps.c \
    cli/plot/legend.c \
    cli/plot/marks.c \
    cli/plot/picture.c cli/plot/picture.h \
    cli/plot/quantity.c cli/plot/quantity.h \
    cli/plot/section.c \
    cli/plot/view.c \
    cli/ranks/ranks.h \
    cli/terminal/interrupt.c cli/terminal/interrupt.h \
    cli/terminal/progress.c cli/terminal/progress.h
libcommand_a_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)
command_libraries = libcommand.a libkickdrift-io.la libkickdrift.la $(JANSSON_LIBS) -lm

if HAVE_IO
noinst_LIBRARIES = libcommand.a
bin_PROGRAMS += kickdrift
kickdrift_SOURCES = cli/main.c cli/ranks/single.c
kickdrift_LDADD = $(command_libraries)
dist_man_MANS += cli/kickdrift.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = cli/completion/kickdrift
endif

if HAVE_MPI
bin_PROGRAMS += kickdrift-mpi
kickdrift_mpi_SOURCES = cli/main.c cli/ranks/mpi.c
kickdrift_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
kickdrift_mpi_LDADD = $(command_libraries) $(MPI_LIBS)
dist_man_MANS += cli/kickdrift-mpi.1
endif
