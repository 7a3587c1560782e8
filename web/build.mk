# `make web` builds site/. Nothing here is built by `make` or `make check`.
WASM_CC = clang-19
WASM_SYSROOT = /usr

module_scripts = $(addprefix web/kickdrift/,bodies.js gpu.js kickdrift.js location.js module.js system.js wgsl.js)
page_files = $(addprefix web/page/,chart.js checks-worker.js checks.js dom.js gpu-sky.js main.js numbers.js \
    playground-worker.js playground.js presets.js remote.js run.js sky.js style.css)
EXTRA_DIST += $(module_scripts) $(page_files) web/index.html simd/soft_fma.c simd/soft_fma.h simd/wasm.h \
    web/wasm/exports web/wasm/include web/wasm/modules.mk web/wasm/port

EXTRA_PROGRAMS += web/wasm/list_graphs
CLEANFILES += web/wasm/list_graphs
web_wasm_list_graphs_LDADD = libkickdrift.la
web_wasm_list_graphs_LDFLAGS = -static

.PHONY: web web-modules
web-modules: web/wasm/list_graphs$(EXEEXT) $(plugins)
	@command -v $(lastword $(WASM_CC)) >/dev/null || { echo '$(WASM_CC) is missing. On Debian, install clang-19, lld-19,' \
	    'libclang-rt-19-dev-wasm32 and wasi-libc.' >&2; false; }
	@$(MKDIR_P) wasm-objects
	@$(MAKE) --no-print-directory -C wasm-objects -f '$(abs_srcdir)/web/wasm/modules.mk' root='$(abs_srcdir)' WASM_CC='$(WASM_CC)' \
	    WASM_SYSROOT='$(WASM_SYSROOT)' exact_flags='$(EXACT_CFLAGS)' core_sources='$(libkickdrift_la_SOURCES)' \
	    lane_sources='$(lane_sources)' watchers='$(watchers)' law_sources='$(law_sources)' io_sources='$(io_sources)' \
	    property_sources='$(property_sources)' scripts='$(addprefix $(abs_srcdir)/,$(module_scripts))'

web: web-modules
	@$(MKDIR_P) site/kickdrift site/page
	@cp wasm-objects/*.wasm $(addprefix $(srcdir)/,$(module_scripts)) site/kickdrift
	@cp $(addprefix $(srcdir)/,$(page_files)) site/page
	@cp $(srcdir)/web/index.html $(srcdir)/LICENSE site
	@echo 'To see it: python3 -m http.server --bind 127.0.0.1 --directory $(abs_builddir)/site'

# These two need Debian's chromium-driver, python3-selenium and python3-pytest.
.PHONY: check-web bench-web
web_python = /usr/bin/python3
EXTRA_DIST += bench/web/speed.js bench/web/speed.py tests/web/browser.py tests/web/conftest.py \
    tests/web/test_gpu.py tests/web/test_module.py tests/web/test_page.py
EXTRA_PROGRAMS += tests/web/lockstep
CLEANFILES += tests/web/lockstep
tests_web_lockstep_SOURCES = examples/lockstep.c
tests_web_lockstep_LDADD = libkickdrift.la
tests_web_lockstep_LDFLAGS = -no-install

check-web: kickdrift$(EXEEXT) $(plugins) web tests/web/lockstep$(EXEEXT)
	KICKDRIFT_PLUGIN_PATH='$(abs_builddir)/forces' KICKDRIFT='$(abs_builddir)/kickdrift' \
	    KICKDRIFT_LOCKSTEP='$(abs_builddir)/tests/web/lockstep' KICKDRIFT_SITE=site \
	    $(web_python) -m pytest -q -p no:cacheprovider $(srcdir)/tests/web $(PYTEST_FLAGS)

bench-web: all web
	PYTHONPATH='$(srcdir)/tests/web' $(web_python) $(srcdir)/bench/web/speed.py .
