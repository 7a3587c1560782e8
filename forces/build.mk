law_sources = \
    $(addprefix forces/dynamical-systems/,decay.c duffing.c henon-heiles.c lorenz.c) \
    $(addprefix forces/electromagnetic/,dipole.c electromagnetic.c field-grid.c) \
    $(addprefix forces/galactic/,bar.c dehnen-bar.c friction.c galaxy.c grid.c hernquist.c isochrone.c \
        logarithmic.c mcmillan17.c milkyway2022.c miyamoto-nagai.c multipole.c mwpotential2014.c nfw.c plummer.c \
        spiral-arms.c) \
    $(addprefix forces/mechanics/,drag.c gravity.c kepler.c pendulum.c relativistic.c spring.c \
        tree-gravity.c uniform.c) \
    $(addprefix forces/solar/,j2.c post-newtonian.c radiation.c solar-system.c yarkovsky.c)
force_headers = $(addprefix forces/galactic/,galactic.h gridded.h patches.h poisson.h) forces/solar/solar.h
solar_system_headers = $(addprefix forces/solar/,nongravitational.h perturbers.h spk.h)

# A force is found by its name alone, so the plugins of all fields are built into one folder.
plugins = $(addprefix forces/,$(notdir $(law_sources:.c=$(PLUGIN_SUFFIX))))
plugin_DATA = $(plugins)
EXTRA_DIST += $(law_sources) $(force_headers) $(solar_system_headers)
CLEANFILES += $(plugins)

# Every plugin in this tree is built as a user's would be. Full debug information would double the time.
plugin_kit = kickdrift-cc $(kit_HEADERS) $(cpu_generator_HEADERS) $(lanes_HEADERS)
build_plugin = $(AM_V_CC)$(MKDIR_P) $(@D) && CC='$(CC)' CXX='$(CXX)' ./kickdrift-cc $(filter %.c,$^) -o $@ \
    -Wextra $(PLUGIN_CPPFLAGS) $(CPPFLAGS) $(patsubst -g,-g1,$(CFLAGS)) $(LDFLAGS)
%$(PLUGIN_SUFFIX): %.c $(plugin_kit)
	$(build_plugin)
$(plugins): $(plugin_kit) $(force_headers)
	$(build_plugin)
$(foreach law,$(law_sources),$(eval forces/$(notdir $(basename $(law)))$(PLUGIN_SUFFIX): $(law)))
forces/solar-system$(PLUGIN_SUFFIX): $(solar_system_headers)

# An analysis is a folder, with a source of its name: see <kickdrift/analysis.h>.
# Packaging tools know a shared object by the .so in its name, and only a force's name ends with that.
analyses = forces/actions$(PLUGIN_SUFFIX).analysis
actions_sources = $(addprefix forces/galactic/actions/,actions.c angles.h focus.h integrals.h roots.h rows.h \
    spheroidal.h symmetry.h turning_points.h)
plugin_DATA += $(analyses)
EXTRA_DIST += $(actions_sources)
CLEANFILES += $(analyses)
forces/actions$(PLUGIN_SUFFIX).analysis: $(actions_sources) $(plugin_kit) $(analysis_kit)
	$(build_plugin)

# The library looks for plugins in a folder beside itself, so this makes the build tree work as it stands.
all-local: $(plugins) $(analyses)
	@$(MKDIR_P) .libs && rm -f .libs/kickdrift-forces && $(LN_S) ../forces .libs/kickdrift-forces
