# Builds the WebAssembly modules in the working directory. `make web` runs it, with the native build's lists.
# kickdrift-fused.wasm has the engine's multiply-add, and kickdrift.wasm an exact one of its own.
VPATH = $(root)
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

compiler = $(WASM_CC) --target=wasm32-wasi --sysroot=$(WASM_SYSROOT)
flags = -std=gnu17 -O2 -Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers -Wno-pass-failed -D_GNU_SOURCE \
    -isystem $(root)/web/wasm/include -I$(root)/core/include -I$(root)/io/include -I$(root) -I.. -fvisibility=hidden \
    -msimd128 -mbulk-memory -mnontrapping-fptoint $(WASM_CFLAGS) $(exact_flags)
compile = $(compiler) $(flags) -MD -MP -c -o $@
say = @mkdir -p $(@D) && $(if $(filter 1,$(V)),set -x,echo '  WASM     $@') &&
exact_flavor =
fused_flavor = -mrelaxed-simd

# The first five read their tables from files, and the download has no room for the others.
left_out = field-grid friction grid multipole solar-system dehnen-bar spiral-arms tree-gravity
laws = $(filter-out $(foreach law,$(left_out),%/$(law).c),$(law_sources))
# JavaScript cannot turn these on.
unreachable = $(patsubst %,core/watchers/%.c,chaos closest derivatives energy extremes flybys jacobi lz pericenters)
replaced = core/base/pool.c core/law/analysis_file.c core/law/plugin_file.c core/law/force_folders.c core/gpu/% \
    core/executors/staging.c core/executors/job_kernel.c core/executors/%gpu.c
reader = $(addprefix io/base/,buffer.c c_locale.c failure.c number.c) \
    $(addprefix io/table/,continuation.c element_names.c input.c rows.c schema.c state_rules.c) \
    $(filter-out $(addprefix io/csv/,ecsv.c horizons.c jpl_json.c mpc.c writer.c),$(filter io/csv/%,$(io_sources)))
own = $(patsubst $(root)/%,%,$(filter-out %/fma.c,$(wildcard $(root)/web/wasm/*/*.c))) simd/soft_fma.c \
    core/executors/no_gpu.c
shared = $(patsubst %.c,shared/%.o,$(filter %.c,$(filter-out $(replaced),$(core_sources)) $(reader) $(property_sources) $(own))) \
    $(laws:%.c=descriptors/%.o) listed_graphs.o
in_lanes = $(foreach width,4 8,$(patsubst %.c,$(1)$(width)/%.o,$(filter-out %/libm.c core/tree/% $(unreachable),$(lane_sources)) $(laws) \
    web/wasm/exports/fma.c web/wasm/port/libm.c))

all: kickdrift.wasm kickdrift-fused.wasm fuses.wasm

# Only the lanes are worth their bytes.
shared/%.o: %.c
	$(say) $(compile) -Oz $(more) $<
listed_graphs.c: ../web/wasm/list_graphs $(patsubst %.c,../forces/%.so,$(notdir $(laws)))
	$(say) $^ >$@
listed_graphs.o: listed_graphs.c
	$(say) $(compile) -Oz $<
shared/io/table/continuation.o: more = -Dkdk_tracked_name=listed_tracked_name
shared/simd/soft_fma.o: more = -O2
shared/web/wasm/port/libm.o: more = -DKDK_WIDTH=8
# So port/libm.c knows of a formula's constant cube root.
shared/core/graph/fold.o: more = -DKDK_BACKEND=wasm
shared/web/wasm/port/forces.o: more = -DEACH_LAW='$(foreach law,$(laws),LAW($(call symbol,$(law))))'
shared/web/wasm/port/forces.o: $(root)/forces/build.mk

# As kickdrift-cc does, but each law's symbols get names of their own.
symbol = $(subst -,_,$(basename $(notdir $(1))))
law_flags = -include $< $$(cat descriptors/forces/$*.flags) -Dkdk_plugin_descriptor=kdk_plugin_$(call symbol,$<) \
    $(foreach width,4 8,-Dkdk_kernels_wasm_$(width)=kdk_kernels_$(call symbol,$<)_$(width))
defines = echo 'enum { probe = sizeof &$(1) };' | $(compiler) $(flags) -include $< -fsyntax-only -xc - 2>/dev/null
descriptors/forces/%.flags: forces/%.c
	@mkdir -p $(@D)
	@{ ! $(call defines,kdk_law_potential) || echo -DKDK_LAW_HAS_POTENTIAL; \
	   ! $(call defines,kdk_law_tables) || echo -DKDK_LAW_HAS_TABLES; } >$@
descriptors/forces/%.o: forces/%.c descriptors/forces/%.flags
	$(say) $(compile) -Oz $(law_flags) '-DKDK_VARIANTS=V(wasm,4)V(wasm,8)' -xc $(root)/web/wasm/port/descriptor.h

# The download has room for only the most used laws at full speed, and lanes that few steps need are the smallest.
fast = %/galaxy.c %/kepler.c
# These come out smaller with -Os than with -Oz, or nearly as small.
small = core/graph/% core/steppers/taylor.c core/steppers/variational.c core/tile/placement.c
for_size = $(if $(filter $(fast),$(1).c),,$(if $(filter $(small),$(1).c),-Os,-Oz))

# variant FLAVOR WIDTH
define variant
$(1)$(2)/forces/%.o: forces/%.c descriptors/forces/%.flags
	$$(say) $$(compile) $($(1)_flavor) -DKDK_BACKEND=wasm -DKDK_WIDTH=$(2) $$(law_flags) $$(call for_size,$$*) \
	    '-DKDK_GENERATOR_PRELUDE=<kickdrift/cpu/early_root.h>' -xc $(root)/web/wasm/port/kernels.h
$(1)$(2)/%.o: %.c
	$$(say) $$(compile) $($(1)_flavor) -DKDK_BACKEND=wasm -DKDK_WIDTH=$(2) -DIS_FIRST_VARIANT=$(if $(filter 4,$(2)),1,0) \
	    $$(call for_size,$$*) -DEACH_WATCHER='$(patsubst core/watchers/%.c,WATCHER(%),$(filter-out $(unreachable),$(watchers)))' $$<
$(1)$(2)/core/engine/variant.o: $(root)/core/build.mk
endef
$(foreach flavor,exact fused,$(foreach width,4 8,$(eval $(call variant,$(flavor),$(width)))))

# The stack comes first, so that it cannot overflow into the data. The library's functions are kept if the
# JavaScript names them.
called = $(sort $(shell grep -ohP '(?<=")kdk_\w+(?=")' $(scripts)))
link = $(compiler) -mexec-model=reactor -Wl,--strip-all,--compress-relocations,--stack-first,-z,stack-size=2097152 -o $@ $(filter %.o,$^)
link_module = $(link) $(foreach name,malloc free $(called),-Xlinker --export=$(name))
kickdrift.wasm: $(shared) $(call in_lanes,exact) $(scripts)
	$(say) $(link_module)
kickdrift-fused.wasm: $(shared) $(call in_lanes,fused) $(scripts)
	$(say) $(link_module)
fuses.wasm: fused4/web/wasm/exports/fma.o fused8/web/wasm/exports/fma.o
	$(say) $(link)

$(shared) $(call in_lanes,exact) $(call in_lanes,fused): $(root)/web/wasm/modules.mk
-include $(patsubst %.o,%.d,$(shared) $(call in_lanes,exact) $(call in_lanes,fused))
