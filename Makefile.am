ACLOCAL_AMFLAGS = -I m4
@ENFORCE_EXACT_CFLAGS@

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/core/include -I$(srcdir)/io/include -I$(srcdir) $(PLATFORM_CPPFLAGS)
AM_CFLAGS = -std=c17 -Wall -Wextra -Wno-psabi -pthread
ARFLAGS = cr

# Each folder's fragment adds to these.
bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
noinst_LTLIBRARIES =
check_DATA =
dist_man_MANS =
TESTS =
CLEANFILES =
EXTRA_DIST = LICENSE README.md quickstart tests/debian.sh \
    debian/changelog debian/control debian/copyright debian/not-installed debian/rules debian/source/format \
    debian/kickdrift.install debian/libkickdrift-dev.install debian/libkickdrift-io1.install \
    debian/libkickdrift1.install

include core/include/build.mk
include core/build.mk
include io/build.mk
include forces/build.mk
include cli/self_test/build.mk
include cli/build.mk
include cmake/build.mk
include web/build.mk
include bench/build.mk
include tests/build.mk
include python/build.mk
include bench/peers/build.mk

dist_doc_DATA = README.md CHANGELOG.md
manualdir = $(docdir)/docs
dist_manual_DATA = docs/accuracy.md docs/api.md docs/architecture.md docs/astropy.md docs/command.md \
    docs/contract.md docs/derivatives.md docs/ensembles.md docs/events.md docs/files.md docs/forces.md docs/formulas.md \
    docs/galactic.md docs/galaxies.md docs/games.md docs/gpu.md docs/h5md.md docs/install.md docs/jobs.md \
    docs/models.md docs/mpi.md docs/n-body.md docs/performance.md docs/planetary-systems.md docs/plugins.md docs/python.md \
    docs/small-bodies.md docs/solar-system.md docs/units.md docs/web.md
examplesdir = $(docdir)/examples
dist_examples_DATA = examples/CMakeLists.txt examples/henon-heiles.csv \
    examples/job.c examples/lockstep.c examples/orbit.c examples/plummer.c
imagesdir = $(manualdir)/images
dist_images_DATA = docs/images/chaos_map.png docs/images/error_against_cost.png docs/images/galaxy.png \
    docs/images/halo_orbits.png docs/images/peers.png docs/images/pericentres.png docs/images/section.png \
    docs/images/fit_halo.png docs/images/stream.png docs/images/web.png docs/images/clone_cloud.png docs/images/kirkwood_gaps.png \
    docs/images/dwarf_galaxy.png docs/images/instability_map.png
