kitdir = $(includedir)/kickdrift
kit_HEADERS = \
    core/include/kickdrift/each.h \
    core/include/kickdrift/gpu_lookup.h \
    core/include/kickdrift/law.h \
    core/include/kickdrift/libm.h \
    core/include/kickdrift/lookup.h \
    core/include/kickdrift/operands.h \
    core/include/kickdrift/plugin.h \
    core/include/kickdrift/tables.h \
    core/include/kickdrift/trace.h \
    core/include/kickdrift/vocabulary.h
# Only the bundled analyses can be loaded, so their header is not installed.
analysis_kit = core/include/kickdrift/analysis.h
EXTRA_DIST += $(analysis_kit)
cpu_generatordir = $(kitdir)/cpu
cpu_generator_HEADERS = \
    core/include/kickdrift/cpu/descriptor.h \
    core/include/kickdrift/cpu/early_root.h \
    core/include/kickdrift/cpu/kernels.h \
    core/include/kickdrift/cpu/loop.h \
    core/include/kickdrift/cpu/pipeline.h
lanesdir = $(kitdir)/simd
lanes_HEADERS = simd/lanes.h simd/functions.h simd/scalar.h simd/avx2.h simd/avx512.h simd/neon.h \
    simd/gpu.h simd/quad_fma.h simd/recorder.h

# One kickdrift-cc reads the source tree's headers, and one the installed ones. A wheel's finds them, and SLEEF,
# beside itself.
noinst_SCRIPTS = kickdrift-cc
bin_SCRIPTS = installed/kickdrift-cc
kickdrift-cc: law_includes = "-I$(abs_srcdir)/core/include" "-I$(abs_srcdir)"
installed/kickdrift-cc: law_includes = "-I$(includedir)"
kickdrift-cc installed/kickdrift-cc: law_cc = $(CC)
kickdrift-cc installed/kickdrift-cc: law_cxx = $(CXX)
kickdrift-cc installed/kickdrift-cc: law_sleef = $(SLEEF_LIBS)
relocatable/kickdrift-cc: law_includes = "-I$${0%/*}/../include"
relocatable/kickdrift-cc: law_cc = cc
relocatable/kickdrift-cc: law_cxx = c++
relocatable/kickdrift-cc: law_sleef = "$${0%/*}/../lib/$(SLEEF_FILE)"
kickdrift-cc installed/kickdrift-cc relocatable/kickdrift-cc: core/include/compiler/kickdrift-cc.in config.status
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)sed -e 's|@LAW_INCLUDES[@]|$(law_includes)|' -e 's|@LAW_CC[@]|$(law_cc)|' -e 's|@LAW_CXX[@]|$(law_cxx)|' \
	    -e 's|@LAW_SLEEF[@]|$(law_sleef)|' $< | ./config.status --file=- >$@.new && chmod +x $@.new && mv $@.new $@

dist_man_MANS += core/include/compiler/kickdrift-cc.1
EXTRA_DIST += core/include/compiler/kickdrift-cc.in
CLEANFILES += kickdrift-cc installed/kickdrift-cc relocatable/kickdrift-cc
