/* What libkickdrift-io says, in the words of the command line. */
#include "cli/options/options.h"

#include <string.h>

char *with_flags(char worded[MESSAGE_SIZE], const char *message)
{
    *worded = '\0';
    for (size_t used = 0; *message && used < MESSAGE_SIZE;) {
        const char *end = *message == '`' ? strchr(message + 1, '`') : NULL;
        const struct flag *flag = end ? flag_of_key(message + 1, (size_t)(end - message - 1)) : NULL;
        size_t room = MESSAGE_SIZE - used;
        if (!flag)
            used += (size_t)snprintf(worded + used, room, "%c", *message);
        else if (strcmp(flag->name, "output") == 0)
            used += (size_t)snprintf(worded + used, room, "-o");
        else
            used += (size_t)snprintf(worded + used, room, "--%s", flag->name);
        message = flag ? end + 1 : message + 1;
    }
    return worded;
}

bool io_ok(kdk_status status)
{
    char worded[MESSAGE_SIZE];
    return status == KDK_OK ||
           fail_with(exit_status_of(status), "%s", with_flags(worded, kdk_io_error_message()));
}
