/* What an ensemble cannot be combined with, and what the members of a system must share. */
#pragma once

#include "core/state/system.h"

kdk_status kdki_check_ensemble(const kdk_system *system);
