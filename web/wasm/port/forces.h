#pragma once

#include <kickdrift.h>

/* The laws that are linked in; NULL past the last. */
const kdk_plugin *linked_law(size_t index);
