/* Loads plugins, and keeps each loaded while a force needs it. */
#ifndef KICKDRIFT_LAW_PLUGIN_FILE_H
#define KICKDRIFT_LAW_PLUGIN_FILE_H

#include "core/law/force.h"

/* The same force, with its own hold on the plugin. */
kdk_status kdki_force_copy(kdk_force **copy, const kdk_force *force);

#endif
