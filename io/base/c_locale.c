#include "io/base/c_locale.h"

#include <pthread.h>
#include <strings.h>

static locale_t plain;

/* glibc and musl have this locale built in, so making it cannot fail. */
static void make_locale(void)
{
    plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t kdkio_c_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_locale);
    return plain;
}

void kdkio_restore_locale(const locale_t *hosts)
{
    uselocale(*hosts);
}

bool kdkio_same_name(const char *a, const char *b)
{
    return strcasecmp_l(a, b, kdkio_c_locale()) == 0;
}
