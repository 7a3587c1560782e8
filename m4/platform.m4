dnl KDK_PLATFORM: what differs between operating systems in the build. In the source, that is in platform/.
AC_DEFUN([KDK_PLATFORM], [
    PLUGIN_SUFFIX=.so LIBRARY_SUFFIX=.so SLEEF_FILE=libsleef.so.3 CXX_LIBS=-lstdc++
    plugindir='${libdir}/kickdrift-forces'
    kdk_system=other
    AS_CASE([$host_os],
        [linux*], [kdk_system=linux],
        [darwin*], [
            kdk_system=macos LIBRARY_SUFFIX=.dylib SLEEF_FILE=libsleef.3.dylib CXX_LIBS=-lc++
            PLATFORM_CPPFLAGS='-include xlocale.h'
            dnl On Apple silicon, compilers do not look where Homebrew installs.
            AS_IF([kdk_brew=$(brew --prefix 2>/dev/null)], [
                CPPFLAGS="$CPPFLAGS -isystem $kdk_brew/include" LDFLAGS="$LDFLAGS -L$kdk_brew/lib"
                export PKG_CONFIG_PATH="${PKG_CONFIG_PATH:+$PKG_CONFIG_PATH:}$kdk_brew/lib/pkgconfig"])],
        [mingw*], [
            kdk_system=windows PLUGIN_SUFFIX=.dll LIBRARY_SUFFIX=.dll.a plugindir='${bindir}/kickdrift-forces'
            PLUGIN_CPPFLAGS='-I$(srcdir)/platform/windows -D_GNU_SOURCE -D_POSIX_THREAD_SAFE_FUNCTIONS'
            PLATFORM_CPPFLAGS='-I$(srcdir)/platform/windows -include posix.h'
            dnl gcc spills vectors as if it had aligned the stack, which here it cannot. It also checks formats
            dnl against Microsoft's printf, which is not the one that is used.
            AC_CHECK_DECL([__clang__], [], [
                AVX2_CFLAGS="$AVX2_CFLAGS -Wa,-muse-unaligned-vector-move"
                AVX512_CFLAGS="$AVX512_CFLAGS -Wa,-muse-unaligned-vector-move"
                PLATFORM_CPPFLAGS="$PLATFORM_CPPFLAGS -Wno-format"])])

    dnl Only ELF has versions of symbols. macOS goes by their visibility, and Windows has none.
    AS_CASE([$kdk_system],
        [macos], [EXPORTS_LDFLAGS=-no-undefined],
        [windows], [EXPORTS_LDFLAGS="-no-undefined -export-symbols-regex '^kdk_'"],
        [EXPORTS_LDFLAGS='-Wl,--version-script=$(filter %.map,$^)'])

    m4_foreach_w([kdk_name], [CXX_LIBS EXPORTS_LDFLAGS LIBRARY_SUFFIX PLATFORM_CPPFLAGS PLUGIN_CPPFLAGS
        PLUGIN_SUFFIX SLEEF_FILE plugindir], [AC_SUBST(kdk_name)])
    AM_CONDITIONAL([WINDOWS], [test $kdk_system = windows])])

dnl KDK_INSTALL(DEBIAN-PACKAGE, HOMEBREW-FORMULA): the cure for a missing one, within double quotes.
AC_DEFUN([KDK_INSTALL], [$(test $kdk_system = macos && echo "run brew install $2" || echo "on Debian, install $1")])
