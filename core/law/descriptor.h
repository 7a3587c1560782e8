/* Checks a plugin's descriptor before trusting any part of it. */
#pragma once

#include "core/law/force.h"

#define REFUSE_PLUGIN(origin, cause)                                                                         \
    FAIL(KDK_ERROR_PLUGIN, "%s is not a usable kickdrift plugin: %s", origin, cause)

/* `origin` names the descriptor in messages. */
kdk_status kdki_adopt(kdk_force **out, const kdk_plugin *descriptor, const char *origin);
/* What a table's `own` gives. */
const kdk_data *kdki_own_data(const kdk_table_spec *spec);
