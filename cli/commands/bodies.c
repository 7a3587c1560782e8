/* The file of bodies that a command reads without running a job. */
#include "cli/commands/commands.h"

#include <stdlib.h>

kdk_table *open_bodies(const struct arguments *arguments, unsigned flags)
{
    json_t *keys =
        json_pack("{s:s*, s:s*, s:s*}", "group", arguments_find(arguments, "group"), "header",
                  arguments_find(arguments, "header"), "units", arguments_find(arguments, "units"));
    char *description = json_dumps(keys, 0), worded[MESSAGE_SIZE];
    kdk_table *table = NULL;
    if (description || fail_usage("--group, --header and --units take text in UTF-8"))
        io_ok(kdk_table_open(&table, arguments->file, description, flags));
    free(description);
    json_decref(keys);
    for (size_t i = 0; kdk_table_warning(table, i); i++)
        warning("%s", with_flags(worded, kdk_table_warning(table, i)));
    return table;
}
