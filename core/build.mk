include_HEADERS = core/include/kickdrift.h
pkgconfig_DATA = kickdrift.pc

lib_LTLIBRARIES = libkickdrift.la
libkickdrift_la_SOURCES = \
    core/base/backend.c core/base/backend.h \
    core/base/conic.c core/base/conic.h \
    core/base/cube_root.h \
    core/base/error.c core/base/error.h \
    core/base/lane_source.h \
    core/base/memory.c core/base/memory.h \
    core/base/mix.h \
    core/base/number.c core/base/number.h \
    core/base/pool.c core/base/pool.h \
    core/base/powers.c core/base/powers.h \
    core/base/stopwatch.h \
    core/base/values.h \
    core/base/version.c \
    core/base/warnings.c core/base/warnings.h \
    core/formula/continuity.c core/formula/dimensions.c core/formula/expression.c core/formula/formula.h \
    core/formula/lower.c core/formula/parse.c core/formula/parser.c core/formula/parser.h \
    core/formula/print.c core/formula/rewrite.c \
    core/graph/algebra.c core/graph/algebra.h \
    core/graph/derivative.c core/graph/derivative.h \
    core/graph/features.c core/graph/features.h \
    core/graph/graph.c core/graph/graph.h \
    core/graph/program.c core/graph/program.h \
    core/graph/series.c core/graph/series.h \
    core/graph/trace.c core/graph/trace.h \
    core/graph/chain.h core/graph/fold.c core/graph/inline_sine.h core/graph/interval.h \
    core/graph/table_derivative.h \
    core/graph/operation.c core/graph/operation.h \
    core/graph/rules.c core/graph/rules.h \
    core/gpu/device.h \
    core/gpu/devices.h \
    core/gpu/printer.c core/gpu/printer.h \
    core/gpu/script.c core/gpu/script.h \
    core/law/analysis_file.c core/law/analysis_file.h \
    core/law/callback.c \
    core/law/changes.c core/law/changes.h \
    core/law/conversion.c \
    core/law/descriptor.c core/law/descriptor.h \
    core/law/dimension.c core/law/dimension.h \
    core/law/dimension_check.c \
    core/law/event.c core/law/event.h \
    core/law/expand.c \
    core/law/force.c core/law/force.h \
    core/law/force_folders.c core/law/force_folders.h \
    core/law/form.c core/law/form.h \
    core/law/formula.c core/law/formula.h \
    core/law/graphs.c core/law/graphs.h \
    core/law/history.c core/law/history.h \
    core/law/jacobian.c core/law/jacobian.h \
    core/law/joined_force.c core/law/joined_force.h \
    core/law/lattice.c core/law/lattice.h \
    core/law/parameters.c core/law/parameters.h \
    core/law/path_set.c core/law/path_set.h \
    core/law/paths.c core/law/paths.h \
    core/law/plugin_file.c \
    core/law/placed_graph.c core/law/placed_graph.h \
    core/law/spline.c core/law/spline.h \
    core/law/strides.c core/law/strides.h \
    core/law/table.c core/law/table.h \
    core/law/terms.c core/law/terms.h \
    core/law/turning.c core/law/turning.h \
    core/include/kickdrift/private.h \
    core/settings/named_setters.c \
    core/settings/table.c \
    core/state/restart_point.c core/state/restart_point.h \
    core/state/arrays.c core/state/arrays.h \
    core/state/bodies.c core/state/bodies.h \
    core/state/box.c core/state/box.h \
    core/state/clock.c core/state/clock.h \
    core/state/columns.c core/state/columns.h \
    core/state/derivative_outputs.c core/state/derivative_outputs.h \
    core/state/derivatives.c core/state/derivatives.h \
    core/state/elements.c core/state/elements.h \
    core/state/crossings.c core/state/crossings.h \
    core/state/ends.c core/state/ends.h \
    core/state/ensemble.c core/state/ensemble.h core/state/members.h \
    core/state/events.c core/state/events.h \
    core/state/forces.c core/state/forces.h \
    core/state/generate.c \
    core/state/machine.c \
    core/state/merging.c core/state/merging.h \
    core/state/members.c core/state/members.h \
    core/state/outputs.c core/state/outputs.h \
    core/state/paths.c core/state/paths.h \
    core/state/population.c \
    core/state/queries.c \
    core/state/radii.c core/state/radii.h \
    core/state/records.c \
    core/state/rollback.c \
    core/state/select.c core/state/select.h \
    core/state/settings.h \
    core/state/star.c core/state/star.h \
    core/state/system.c core/state/system.h \
    core/state/tables.c core/state/tables.h \
    core/state/timing.c core/state/timing.h \
    core/tile/changing.c core/tile/changing.h \
    core/tile/digest.h \
    core/tile/encounters.c core/tile/encounters.h \
    core/tile/ephemeris.c core/tile/ephemeris.h \
    core/tile/equations.c core/tile/equations.h \
    core/tile/evaluate.c core/tile/evaluate.h \
    core/tile/frozen.c core/tile/frozen.h \
    core/tile/interpolant.h \
    core/tile/interpolant_lanes.h \
    core/tile/interval.h \
    core/tile/interval_lanes.h \
    core/tile/jacobians.c core/tile/jacobians.h \
    core/tile/kernels.h \
    core/tile/laws.c core/tile/laws.h \
    core/tile/member_encounters.h \
    core/tile/path_view.c core/tile/path_view.h \
    core/tile/paths.c core/tile/paths.h \
    core/tile/placement.h \
    core/tile/sources.c core/tile/sources.h \
    core/tile/tangent_rows.h core/tile/tangents.c core/tile/tangents.h \
    core/tile/tile.c core/tile/tile.h \
    core/tile/touches.c core/tile/touches.h \
    core/tile/tree_force.c core/tile/tree_force.h \
    core/tree/build.h core/tree/tree.h \
    core/steppers/adaptive.h \
    core/steppers/controller.c core/steppers/controller.h \
    core/steppers/fixed_step.c core/steppers/fixed_step.h \
    core/steppers/heliocentric.h \
    core/steppers/kepler_drift.h \
    core/steppers/mapping.c core/steppers/mapping.h \
    core/steppers/methods.c core/steppers/methods.h \
    core/steppers/overreach.h \
    core/steppers/pairs.c core/steppers/pairs.h \
    core/steppers/recurrences.h \
    core/steppers/runge_kutta.c core/steppers/runge_kutta.h \
    core/steppers/scheme.c core/steppers/scheme.h \
    core/steppers/series_choice.c core/steppers/series_choice.h \
    core/steppers/splitting.c core/steppers/splitting.h \
    core/steppers/force_scale.h \
    core/steppers/stages.h \
    core/steppers/stepper.h \
    core/steppers/variational.h \
    core/events/actions.h \
    core/events/dense_output.h \
    core/events/event.h \
    core/events/events.h \
    core/events/function.h \
    core/events/roots.h \
    core/events/screen.h \
    core/events/shift.h \
    core/watchers/drift.h \
    core/watchers/nearest.h \
    core/watchers/watcher.h \
    core/engine/adaptive_schedule.c \
    core/engine/engine.h \
    core/engine/fixed_schedule.c \
    core/engine/grid_schedule.c \
    core/engine/joined_system.c core/engine/joined_system.h \
    core/engine/schedule.h \
    core/engine/variant.h \
    core/engine/watcher_set.c core/engine/watcher_set.h \
    core/engine/worker.c core/engine/worker.h \
    core/executors/ensemble.c \
    core/executors/executor.h \
    core/executors/threads.c \
    core/query/analysis.c core/query/analysis.h \
    core/query/array_kernels.c \
    core/query/digest.c core/query/digest.h \
    core/query/fields.c \
    core/query/outputs.c \
    core/query/probe.c core/query/probe.h \
    core/run/accuracy.c \
    core/run/adaptive_stretches.c \
    core/run/advance.c core/run/advance.h \
    core/run/compatibility.c core/run/compatibility.h \
    core/run/dense_output.c core/run/dense_output.h \
    core/run/ensemble_checks.c core/run/ensemble_checks.h \
    core/run/ephemeris_writer.c core/run/ephemeris_writer.h \
    core/run/fixed_stretches.c \
    core/run/from_elements.c \
    core/run/halving.c core/run/halving.h \
    core/run/method_choice.c core/run/method_choice.h \
    core/run/batch.h core/run/precision.c core/run/range.c core/run/rounding.c \
    core/run/orbit_size.c core/run/orbit_size.h \
    core/run/plan.c core/run/plan.h \
    core/run/reference_run.c core/run/reference_run.h \
    core/run/restart_points.c core/run/restart_points.h \
    core/run/samples.c \
    core/run/resolution.c core/run/resolution.h \
    core/run/step.c \
    core/run/stretches.h \
    platform/platform.h simd/cpu.h simd/float_mode.c simd/float_mode.h
if WINDOWS
libkickdrift_la_SOURCES += platform/windows/dlfcn.h platform/windows/posix.c platform/windows/posix.h \
    platform/windows/sys/mman.h
endif
core_cflags = $(AM_CFLAGS) -fvisibility=hidden
libkickdrift_la_CPPFLAGS = $(AM_CPPFLAGS) $(COMPILE_ONCE)
libkickdrift_la_CFLAGS = $(core_cflags) -DPLUGIN_FOLDER='"$(plugindir)"'
libkickdrift_la_LIBADD = $(variants) $(SLEEF_LIBS) -lm
libkickdrift_la_LDFLAGS = -version-info 3:0:2 $(EXPORTS_LDFLAGS)
EXTRA_libkickdrift_la_DEPENDENCIES = core/exports.map

# A new watcher is one more line here. They look at a step in this order.
watchers = \
    core/watchers/stops.c \
    core/watchers/flybys.c \
    core/watchers/walls.c \
    core/watchers/section.c \
    core/watchers/extremes.c \
    core/watchers/pericenters.c \
    core/watchers/closest.c \
    core/watchers/energy.c \
    core/watchers/jacobi.c \
    core/watchers/lz.c \
    core/watchers/derivatives.c \
    core/watchers/chaos.c

# These are compiled once for each variant: a backend and a width.
lane_sources = $(watchers) \
    core/engine/variant.c core/events/search.c core/graph/interpreter.c \
    core/steppers/adaptive.c core/steppers/embedded.c core/steppers/taylor.c \
    core/steppers/kepler_drift.c core/steppers/stages.c core/steppers/variational.c core/steppers/wisdom_holman.c \
    core/tile/digest.c core/tile/ephemeris_lanes.c core/tile/kernels.c \
    core/tile/placement.c core/tree/sum.c
if !HAVE_SLEEF
lane_sources += core/base/libm.c
AM_CPPFLAGS += -DWITHOUT_SLEEF
endif
each_watcher = -DEACH_WATCHER='$(patsubst core/watchers/%.c,WATCHER(%),$(watchers))'
lane_cflags = $(core_cflags) $(COMPILE_ONCE) $(each_watcher)
variants = libscalar_4.la libscalar_8.la
libscalar_4_la_SOURCES = $(lane_sources)
libscalar_4_la_CFLAGS = $(lane_cflags) -DKDK_BACKEND=scalar -DKDK_WIDTH=4 -DIS_FIRST_VARIANT=1 $(SCALAR_CFLAGS)
libscalar_8_la_SOURCES = $(lane_sources)
libscalar_8_la_CFLAGS = $(lane_cflags) -DKDK_BACKEND=scalar -DKDK_WIDTH=8 -DIS_FIRST_VARIANT=0 $(SCALAR_CFLAGS)
if X86_64
variants += libavx2_4.la libavx2_8.la libavx512_4.la libavx512_8.la
libavx2_4_la_SOURCES = $(lane_sources)
libavx2_4_la_CFLAGS = $(lane_cflags) -DKDK_BACKEND=avx2 -DKDK_WIDTH=4 -DIS_FIRST_VARIANT=0 $(AVX2_CFLAGS)
libavx2_8_la_SOURCES = $(lane_sources)
libavx2_8_la_CFLAGS = $(lane_cflags) -DKDK_BACKEND=avx2 -DKDK_WIDTH=8 -DIS_FIRST_VARIANT=0 $(AVX2_CFLAGS)
libavx512_4_la_SOURCES = $(lane_sources)
libavx512_4_la_CFLAGS = $(lane_cflags) -DKDK_BACKEND=avx512 -DKDK_WIDTH=4 -DIS_FIRST_VARIANT=0 $(AVX512_CFLAGS)
libavx512_8_la_SOURCES = $(lane_sources)
libavx512_8_la_CFLAGS = $(lane_cflags) -DKDK_BACKEND=avx512 -DKDK_WIDTH=8 -DIS_FIRST_VARIANT=0 $(AVX512_CFLAGS)
endif
if AARCH64
variants += libneon_4.la libneon_8.la
libneon_4_la_SOURCES = $(lane_sources)
libneon_4_la_CFLAGS = $(lane_cflags) -DKDK_BACKEND=neon -DKDK_WIDTH=4 -DIS_FIRST_VARIANT=0
libneon_8_la_SOURCES = $(lane_sources)
libneon_8_la_CFLAGS = $(lane_cflags) -DKDK_BACKEND=neon -DKDK_WIDTH=8 -DIS_FIRST_VARIANT=0
endif
noinst_LTLIBRARIES += $(variants)

# For a GPU, some of the lane sources are read once more, as C++ that needs none of its library.
# The two widths give the same names to different code, which the linker would merge if their symbols were weak.
recording_flags = $(COMPILE_ONCE) -std=gnu++17 -fpermissive -w -fno-exceptions -fno-rtti -fno-threadsafe-statics \
    -fno-weak -fvisibility=hidden -DKDK_BACKEND=gpu $(each_watcher)
if HAVE_GPU
recorders = libgpu_4.la libgpu_8.la
noinst_LTLIBRARIES += $(recorders)
libkickdrift_la_LIBADD += $(recorders)
libkickdrift_la_SOURCES += \
    core/executors/gpu.c \
    core/executors/job_kernel.c core/executors/job_kernel.h \
    core/executors/recording.h \
    core/executors/staging.c core/executors/staging.h \
    core/gpu/devices.c \
    core/gpu/launcher.c core/gpu/launcher.h \
    core/gpu/opencl.c core/gpu/opencl.h \
    core/gpu/programs.c core/gpu/programs.h \
    core/gpu/trial.c core/gpu/trial.h
libgpu_4_la_SOURCES = core/executors/recording.cc core/executors/device_loop.h
libgpu_4_la_CXXFLAGS = $(recording_flags) -DKDK_WIDTH=4
libgpu_8_la_SOURCES = $(libgpu_4_la_SOURCES)
libgpu_8_la_CXXFLAGS = $(recording_flags) -DKDK_WIDTH=8
else
libkickdrift_la_SOURCES += core/executors/no_gpu.c
endif
%-recording.lo: override CXXFLAGS += -O1 -g0 $(EXACT_CFLAGS)
listing_watchers = $(patsubst %.la,core/engine/%_la-variant.lo,$(variants))
$(listing_watchers): core/build.mk

EXTRA_DIST += core/exports.map core/graph/operations
