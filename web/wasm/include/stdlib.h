/* There is one locale. */
#include_next <stdlib.h>

#define strtoll_l(text, end, base, locale) ((void)(locale), strtoll(text, end, base))
