io_headerdir = $(kitdir)
if HAVE_IO
io_header_HEADERS = io/include/kickdrift/io.h
pkgconfig_DATA += kickdrift-io.pc
noinst_LTLIBRARIES += libdigits.la
lib_LTLIBRARIES += libkickdrift-io.la
endif

# A folder includes only those before it. io/h5md stands beside io/csv.
io_sources = \
    io/include/kickdrift/io_private.h \
    io/base/buffer.c io/base/buffer.h \
    io/base/c_locale.c io/base/c_locale.h \
    io/base/checksum.c io/base/checksum.h \
    io/base/descriptors.c \
    io/base/atomic_file.c io/base/atomic_file.h \
    io/base/failure.c io/base/failure.h \
    io/base/json.c io/base/json.h \
    io/base/number.c io/base/number.h \
    io/base/paths.c io/base/paths.h \
    io/base/ranks.c io/base/ranks.h \
    io/base/warnings.c io/base/warnings.h \
    io/units/dates.c io/units/dates.h \
    io/units/events.c io/units/events.h \
    io/units/laws.c io/units/laws.h \
    io/units/parse.c io/units/parse.h \
    io/units/scale.c io/units/scale.h \
    io/units/spelling.c io/units/spelling.h \
    io/units/unit.c io/units/unit.h \
    io/units/units.c io/units/units.h \
    io/units/vocabulary.c io/units/vocabulary.h \
    io/description/description.c io/description/description.h \
    io/description/formulas.c io/description/formulas.h \
    io/description/forces.c io/description/forces.h \
    io/description/key.h \
    io/description/keys.c \
    io/description/lists.c \
    io/description/measures.c io/description/measures.h \
    io/description/options.h \
    io/description/rules.c io/description/rules.h \
    io/description/scalars.c \
    io/description/schedule.c io/description/schedule.h \
    io/description/specs.c \
    io/table/arrays.c io/table/arrays.h \
    io/table/column_types.c io/table/column_types.h \
    io/table/contents.h \
    io/table/continuation.c io/table/continuation.h \
    io/table/data.c io/table/data.h \
    io/table/element_names.c io/table/element_names.h \
    io/table/format.h \
    io/table/input.c io/table/input.h \
    io/table/rows.c io/table/rows.h \
    io/table/schema.c io/table/schema.h \
    io/table/state_rules.c io/table/state_rules.h \
    io/csv/asteroid_law.c io/csv/asteroid_law.h \
    io/csv/cell.c io/csv/cell.h \
    io/csv/columns.c io/csv/columns.h \
    io/csv/decimal.c io/csv/decimal.h \
    io/csv/ecsv.c io/csv/ecsv.h \
    io/csv/header.c io/csv/header.h \
    io/csv/horizons.c \
    io/csv/jpl_json.c \
    io/csv/labels.c io/csv/labels.h \
    io/csv/lammps.c io/csv/lammps.h \
    io/csv/lines.c io/csv/lines.h \
    io/csv/mpc.c \
    io/csv/reader.c io/csv/reader.h \
    io/csv/rounding.c io/csv/rounding.h \
    io/csv/split.c io/csv/split.h \
    io/csv/totals.c io/csv/totals.h \
    io/csv/translation.h \
    io/csv/writer.c io/csv/writer.h \
    io/files/data.c io/files/data.h \
    io/files/formats.c io/files/formats.h \
    io/files/output.c io/files/output.h \
    io/files/disk_space.c io/files/disk_space.h \
    io/files/table.c io/files/table.h \
    io/bodies/barycenter.c io/bodies/barycenter.h \
    io/bodies/bindings.c \
    io/bodies/bodies.h \
    io/bodies/configure.c \
    io/bodies/energy.c io/bodies/energy.h \
    io/bodies/extent.c \
    io/bodies/columns.c \
    io/bodies/epochs.c io/bodies/epochs.h \
    io/bodies/frame.c io/bodies/frame.h \
    io/bodies/load.c \
    io/bodies/orbits.c \
    io/bodies/period.c \
    io/bodies/partition.c \
    io/bodies/sources.c \
    io/bodies/systems.c \
    io/bodies/table_units.c \
    io/bodies/tables.c \
    io/checkpoint/restart_info.c io/checkpoint/restart_info.h \
    io/checkpoint/format.h \
    io/checkpoint/format1.c io/checkpoint/format1.h \
    io/checkpoint/merge.c io/checkpoint/merge.h \
    io/checkpoint/reader.c io/checkpoint/reader.h \
    io/checkpoint/journal.c io/checkpoint/journal.h \
    io/checkpoint/writer.c io/checkpoint/writer.h \
    io/job/job.c \
    io/job/parts.h \
    io/job/precision.c io/job/preflight.c \
    io/job/rescaling.c \
    io/job/resume.c \
    io/job/run.c \
    io/job/section.c \
    io/job/start.c \
    io/job/stepping.c \
    io/job/trajectory.c \
    io/job/units.c \
    io/job/before_start.c io/job/diagnostics.c \
    io/job/summary.c
h5md_sources = \
    io/h5md/column.c io/h5md/column.h \
    io/h5md/common.c io/h5md/common.h \
    io/h5md/data.c io/h5md/data.h \
    io/h5md/element.c io/h5md/element.h \
    io/h5md/group.c io/h5md/group.h \
    io/h5md/metadata.c io/h5md/metadata.h \
    io/h5md/objects.c io/h5md/objects.h \
    io/h5md/reader.c io/h5md/reader.h \
    io/h5md/slot_map.c io/h5md/slot_map.h \
    io/h5md/state.c io/h5md/state.h \
    io/h5md/storage.c io/h5md/storage.h \
    io/h5md/writer.c io/h5md/writer.h

# Apart, so that the library is linked as C.
libdigits_la_SOURCES = io/base/digits.cc io/base/digits.h
libdigits_la_CXXFLAGS = -std=c++17 -Wall -Wextra -fvisibility=hidden $(COMPILE_ONCE)

libkickdrift_io_la_SOURCES = $(io_sources)
if HAVE_HDF5
libkickdrift_io_la_SOURCES += $(h5md_sources)
endif
io_cflags = $(ERFA_CFLAGS) $(JANSSON_CFLAGS) $(YAML_CFLAGS) $(ZLIB_CFLAGS) $(HDF5_CFLAGS)
io_libraries = $(CXX_LIBS) $(CSV_LIBS) $(ERFA_LIBS) $(JANSSON_LIBS) $(UDUNITS_LIBS) $(YAML_LIBS) $(ZLIB_LIBS) $(HDF5_LIBS) -lm
libkickdrift_io_la_CPPFLAGS = $(AM_CPPFLAGS) $(COMPILE_ONCE)
libkickdrift_io_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden $(io_cflags)
libkickdrift_io_la_LIBADD = libdigits.la libkickdrift.la $(io_libraries)
libkickdrift_io_la_LDFLAGS = -version-info 2:0:1 $(EXPORTS_LDFLAGS)
EXTRA_libkickdrift_io_la_DEPENDENCIES = io/exports.map
EXTRA_DIST += io/exports.map
