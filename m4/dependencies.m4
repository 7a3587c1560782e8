dnl KDK_REQUIRE(VARIABLE, MODULE, DEBIAN-PACKAGE)
AC_DEFUN([KDK_REQUIRE],
    [PKG_CHECK_MODULES([$1], [$2], [], [AC_MSG_ERROR([$2 is missing; on Debian, install $3])])])

dnl KDK_OPTIONAL(VARIABLE, OPTION, MODULES, DEBIAN-PACKAGE, PURPOSE)
dnl Takes the first of MODULES that exists, sets HAVE_VARIABLE for C and make, and adds a line to the summary.
AC_DEFUN([KDK_OPTIONAL], [
    AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [do without $5 (default: use it if found)])])
    kdk_found=no
    AS_IF([test "$with_$2" != no], [
        for kdk_module in $3; do
            PKG_CHECK_MODULES([$1], [$kdk_module], [kdk_found=yes; break], [:])
        done])
    AS_IF([test $kdk_found = yes], [AC_DEFINE([HAVE_$1], [1], [Whether $2 is available.])],
        [test "$with_$2" = yes], [AC_MSG_ERROR([$2 is missing; on Debian, install $4])],
        [test "$with_$2" != no], [kdk_found="no (on Debian, install $4)"])
    AM_CONDITIONAL([HAVE_$1], [test "$kdk_found" = yes])
    kdk_summary="$kdk_summary
    m4_format([%-16s], [$5]) $kdk_found"])
