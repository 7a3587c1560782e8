AC_PREREQ([2.69])
AC_INIT([kickdrift], [1.2.0])

dnl Autoconf keeps removing core dumps, and would trip over the folder core/ each time.
rm() {
    for kdk_file; do
        shift
        test "$kdk_file" = core || set -- "$@" "$kdk_file"
    done
    command rm "$@"
}

AC_CONFIG_SRCDIR([core/include/kickdrift.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AC_PROG_LN_S
: "${AR_FLAGS=cr}"
AM_PROG_AR
LT_INIT([win32-dll])
dnl libtool would compile each file twice. Given this flag, it puts the shared objects in the archive too.
AS_IF([test "$enable_shared" = yes], [AC_SUBST([COMPILE_ONCE], [-shared])])
m4_pattern_forbid([^PKG_[A-Z_]*(MODULES|PKG_CONFIG)$], [pkg-config is missing; on Debian, install pkg-config])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

dnl The bit contract. These flags go after the user's, however those are given. -Ofast has to go:
dnl no later flag stops it from linking code that turns subnormals off.
AC_SUBST([EXACT_CFLAGS], ["-fno-fast-math -fno-unsafe-math-optimizations -fno-math-errno -fno-tree-vectorize -fno-tree-slp-vectorize -ffp-contract=off"])
AC_SUBST([ENFORCE_EXACT_CFLAGS], ['override CFLAGS := $(patsubst -Ofast,-O3,$(filter-out -ffast-math,$(CFLAGS))) $(EXACT_CFLAGS)
override LDFLAGS := $(filter-out -Ofast -ffast-math -funsafe-math-optimizations,$(LDFLAGS))'])
AM_SUBST_NOTMAKE([ENFORCE_EXACT_CFLAGS])

AS_CASE([$host_cpu],
    [x86_64], [BACKENDS="scalar avx2 avx512"],
    [aarch64 | arm64], [BACKENDS="scalar neon"],
    [BACKENDS="scalar"])
AC_SUBST([BACKENDS])
dnl gcc 12's value range propagation gets logic on one-lane masks wrong, and events are then missed.
AC_SUBST([SCALAR_CFLAGS], ["-fno-tree-vrp -Wno-ignored-optimization-argument"])
AC_SUBST([AVX2_CFLAGS], ["-mavx2 -mfma"])
AC_SUBST([AVX512_CFLAGS], ["-mavx512f -mfma"])
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AM_CONDITIONAL([AARCH64], [test "$BACKENDS" = "scalar neon"])

KDK_PLATFORM

dnl Only on Windows, where SLEEF is hard to come by, does the build go on without it unasked.
AC_ARG_WITH([sleef], [AS_HELP_STRING([--without-sleef], [take elementary functions from libm, outside the bit contract])])
AS_IF([test "$with_sleef" != no], [PKG_CHECK_MODULES([SLEEF], [sleef], [with_sleef=yes],
    [AS_IF([test $kdk_system$with_sleef = windows], [with_sleef=no],
        [AC_MSG_ERROR([sleef is missing; KDK_INSTALL([libsleef-dev], [sleef])])])])])
AM_CONDITIONAL([HAVE_SLEEF], [test $with_sleef = yes])
dnl Only SLEEF's cinz functions give the same bits on every backend. One for each of ours: see simd/.
AS_CASE([$with_sleef/$BACKENDS],
    [no/*], [kdk_lanes= SLEEF_LIBS= with_sleef="no, so a law with an elementary function is outside the bit contract"],
    [*avx2*], [kdk_lanes="d1_u10purec d4_u10avx d8_u10avx512fnofma"],
    [*neon], [kdk_lanes="d1_u10purec d2_u10advsimdnofma"],
    [kdk_lanes=d1_u10purec])
for kdk_suffix in $kdk_lanes; do
    KDK_LINKS([SLEEF], [Sleef_cinz_sin$kdk_suffix], [],
        [AC_MSG_ERROR([this SLEEF lacks Sleef_cinz_sin$kdk_suffix, which the bit contract needs; SLEEF 4 has no cinz functions, so install a SLEEF 3])])
done
AS_IF([test $kdk_system != windows], [AC_SEARCH_LIBS([dlopen], [dl])])

dnl The GPU's kernels are recorded by reading the library's C as C++, which only g++ can be made to do.
AC_ARG_WITH([gpu], [AS_HELP_STRING([--without-gpu], [leave out the GPU backend])])
AS_IF([test "$with_gpu" != no], [
    AC_LANG_PUSH([C++])
    kdk_saved_flags=$CXXFLAGS CXXFLAGS="$CXXFLAGS -fpermissive -w"
    AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[int *from(void *any) { return any; }]], [[return __linux__;]])], [with_gpu=yes],
        [AS_IF([test "$with_gpu" = yes], [AC_MSG_ERROR([the GPU backend needs Linux, and g++ as CXX])], [with_gpu=no])])
    CXXFLAGS=$kdk_saved_flags
    AC_LANG_POP([C++])])
AM_CONDITIONAL([HAVE_GPU], [test "$with_gpu" = yes])
AS_IF([test "$with_gpu" = yes], [AC_CHECK_HEADER([CL/cl.h], [],
    [AC_MSG_ERROR([CL/cl.h is missing; on Debian, install opencl-c-headers, or give --without-gpu])],
    [#define CL_TARGET_OPENCL_VERSION 120])])

AC_ARG_WITH([io], [AS_HELP_STRING([--without-io], [build only libkickdrift, the forces and kickdrift-cc, as on Windows])])
AS_CASE([$kdk_system/$with_io],
    [windows/yes], [AC_MSG_ERROR([libkickdrift-io and the command cannot be built for Windows])],
    [windows/* | */no], [with_io=no with_hdf5=no with_mpi=no],
    [with_io=yes])
AM_CONDITIONAL([HAVE_IO], [test $with_io = yes])
AS_IF([test $with_io = yes], [
    KDK_REQUIRE([ERFA], [erfa], [liberfa-dev], [erfa])
    KDK_REQUIRE([JANSSON], [jansson], [libjansson-dev], [jansson])
    KDK_REQUIRE([YAML], [yaml-0.1], [libyaml-dev], [libyaml])
    KDK_REQUIRE([ZLIB], [zlib], [zlib1g-dev], [zlib])
    KDK_REQUIRE_FUNCTION([CSV], [csv], [csv_init], [libcsv-dev], [libcsv])
    KDK_REQUIRE_FUNCTION([UDUNITS], [udunits2], [ut_parse], [libudunits2-dev], [udunits])])

KDK_OPTIONAL([CHECK], [check], [check], [KDK_INSTALL([check], [check])], [the tests])
KDK_OPTIONAL([HDF5], [hdf5], [hdf5-serial hdf5], [KDK_INSTALL([libhdf5-dev], [hdf5])], [.h5 files],
    [H5Pset_file_locking], [HDF5 1.10.7 or 1.12.1, or later])
KDK_OPTIONAL([MPI], [mpi], [mpich mpi-c ompi-c], [KDK_INSTALL([libmpich-dev], [mpich])], [kickdrift-mpi])
KDK_OPTIONAL([BENCHMARK], [benchmark], [benchmark], [KDK_INSTALL([libbenchmark-dev], [google-benchmark])], [make bench])

AC_CONFIG_FILES([Makefile kickdrift.pc:core/kickdrift.pc.in kickdrift-io.pc:io/kickdrift-io.pc.in])
AC_OUTPUT

AC_MSG_NOTICE([kickdrift $PACKAGE_VERSION
    prefix           $prefix
    compiler         $CC $CFLAGS
    backends         $BACKENDS
    GPU backend      $with_gpu
    SLEEF            $with_sleef
    io and command   $with_io$kdk_summary])
