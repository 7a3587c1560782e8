dnl KDK_REQUIRE(VARIABLE, MODULE, DEBIAN-PACKAGE, HOMEBREW-FORMULA)
AC_DEFUN([KDK_REQUIRE],
    [PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing; KDK_INSTALL([$3], [$4])])])])

dnl KDK_REQUIRE_FUNCTION(VARIABLE, LIBRARY, FUNCTION, DEBIAN-PACKAGE, HOMEBREW-FORMULA)
dnl The same for a library that comes with no file for pkg-config.
AC_DEFUN([KDK_REQUIRE_FUNCTION], [AC_CHECK_LIB([$2], [$3], [AC_SUBST([$1_LIBS], [-l$2])],
    [AC_MSG_ERROR([lib$2 is missing; KDK_INSTALL([$4], [$5])])])])

dnl KDK_LINKS(VARIABLE, FUNCTION, IF-FOUND, IF-NOT)
dnl Whether the libraries in VARIABLE_LIBS have the function.
AC_DEFUN([KDK_LINKS], [
    kdk_libs=$LIBS
    LIBS="$$1_LIBS $LIBS"
    AC_CHECK_FUNC([$2], [$3], [$4])
    LIBS=$kdk_libs])

dnl KDK_OPTIONAL(VARIABLE, OPTION, MODULES, CURE, PURPOSE, [FUNCTION, RELEASES-THAT-HAVE-IT])
dnl Takes the first of MODULES that exists, sets HAVE_VARIABLE for C and make, and adds a line to the summary.
AC_DEFUN([KDK_OPTIONAL], [
    AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [do without $5 (default: use it if found)])])
    kdk_found=no
    kdk_cure="$4"
    AS_IF([test "$with_$2" != no], [
        for kdk_module in $3; do
            PKG_CHECK_MODULES([$1], [$kdk_module], [kdk_found=yes; break], [:])
        done])
    m4_ifval([$6], [AS_IF([test $kdk_found = yes],
        [KDK_LINKS([$1], [$6], [], [kdk_found=no kdk_cure="the one found lacks $6; install $7" $1_CFLAGS= $1_LIBS=])])])
    AS_IF([test $kdk_found = yes], [AC_DEFINE([HAVE_$1], [1], [Whether $2 is available.])],
        [test "$with_$2" = yes], [AC_MSG_ERROR([$2 is missing; $kdk_cure])],
        [test "$with_$2" != no], [kdk_found="no ($kdk_cure)"])
    AM_CONDITIONAL([HAVE_$1], [test "$kdk_found" = yes])
    kdk_summary="$kdk_summary
    m4_format([%-16s], [$5]) $kdk_found"])
