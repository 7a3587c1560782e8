/* Loads plugins, and keeps each loaded while a force needs it. */
#pragma once

#include "core/law/force.h"

/* The same force, with its own hold on the plugin. */
kdk_status kdki_force_copy(kdk_force **copy, const kdk_force *force);
