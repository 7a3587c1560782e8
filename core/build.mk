include_HEADERS = core/include/kickdrift.h
pkgconfig_DATA = kickdrift.pc

lib_LTLIBRARIES = libkickdrift.la
libkickdrift_la_SOURCES = \
    core/array_kernels.c \
    core/backend.c core/backend.h \
    core/callback.c \
    core/clock.c core/clock.h \
    core/columns.c \
    core/compatibility.c \
    core/digest.c \
    core/engine.c \
    core/error.c core/error.h \
    core/evaluate.c \
    core/fields.c \
    core/force.c core/force.h \
    core/force_folders.c \
    core/generate.c \
    core/memory.c core/memory.h \
    core/methods.c core/methods.h \
    core/mix.h \
    core/parameters.c \
    core/plan.c core/plan.h \
    core/pool.c core/pool.h \
    core/probe.c \
    core/queries.c \
    core/range_check.c \
    core/saved.c \
    core/schedule.c core/schedule.h \
    core/settings.c \
    core/system.c core/system.h \
    core/terms.c \
    core/tile.c core/tile.h \
    core/tolerance.c \
    core/trajectory.c \
    core/values.h \
    core/watch.c \
    simd/cpu.h simd/float_mode.c simd/float_mode.h
core_cflags = $(AM_CFLAGS) -fvisibility=hidden $(SLEEF_CFLAGS)
libkickdrift_la_CFLAGS = $(core_cflags) -DPLUGIN_FOLDER='"$(plugindir)"'
libkickdrift_la_LIBADD = $(noinst_lanes) $(SLEEF_LIBS) -lm
libkickdrift_la_LDFLAGS = -version-info 1:0:0 -Wl,--version-script=$(srcdir)/core/exports.map
EXTRA_libkickdrift_la_DEPENDENCIES = core/exports.map

# The lane kernels: one source, compiled once for each backend with that backend's flags.
lanes_sources = core/lanes/float32.c core/lanes/float64.c core/lanes/kernels.h core/lanes/table.h \
    core/lanes/update.h core/lanes/watch.h
noinst_lanes = libscalar.la
libscalar_la_SOURCES = $(lanes_sources)
libscalar_la_CFLAGS = $(core_cflags) -DKDK_BACKEND=scalar
if X86_64
noinst_lanes += libavx2.la libavx512.la
libavx2_la_SOURCES = $(lanes_sources)
libavx2_la_CFLAGS = $(core_cflags) -DKDK_BACKEND=avx2 $(AVX2_CFLAGS)
libavx512_la_SOURCES = $(lanes_sources)
libavx512_la_CFLAGS = $(core_cflags) -DKDK_BACKEND=avx512 $(AVX512_CFLAGS)
endif
if AARCH64
noinst_lanes += libneon.la
libneon_la_SOURCES = $(lanes_sources)
libneon_la_CFLAGS = $(core_cflags) -DKDK_BACKEND=neon
endif
noinst_LTLIBRARIES += $(noinst_lanes)

EXTRA_DIST += core/exports.map
