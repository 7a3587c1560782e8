/* The tables that a system's forces read and follow. */
#pragma once

#include "core/state/system.h"

/* Whether every law has its tables. */
kdk_status kdki_check_tables(const kdk_system *system);
/* Whether the tables in time last from each moving body's time to its goal. */
kdk_status kdki_check_reach(const kdk_system *system, const stretch *goal);
