cmakedir = $(libdir)/cmake/kickdrift
cmake_DATA = cmake/kickdrift-config.cmake cmake/kickdrift-config-version.cmake
EXTRA_DIST += $(cmake_DATA:=.in)
CLEANFILES += $(cmake_DATA)

# Here and not in configure, which would leave ${prefix} in the folders.
cmake/%.cmake: cmake/%.cmake.in Makefile
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)sed -e 's|@libdir[@]|$(libdir)|' -e 's|@includedir[@]|$(includedir)|' -e 's|@bindir[@]|$(bindir)|' \
	    -e 's|@LIBRARY_SUFFIX[@]|$(LIBRARY_SUFFIX)|g' -e 's|@PLUGIN_SUFFIX[@]|$(PLUGIN_SUFFIX)|g' \
	    -e 's|@PACKAGE_VERSION[@]|$(PACKAGE_VERSION)|' $< >$@
