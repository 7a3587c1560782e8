/* A force's parameters: their names and ranges. */
#pragma once

#include "core/law/force.h"

kdk_status kdki_find_parameter(const kdk_force *force, const char *name, size_t *index);
bool kdki_parameter_allows(const kdk_parameter *parameter, double value);
/* Refuses a value; `where` says where it stands, or is empty. */
kdk_status kdki_fail_range(const kdk_force *force, const kdk_parameter *parameter, double value,
                           const char *where);
