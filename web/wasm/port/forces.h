#ifndef WASM_PORT_FORCES_H
#define WASM_PORT_FORCES_H

#include <kickdrift.h>

/* The laws that are linked in; NULL past the last. */
const kdk_plugin *linked_law(size_t index);

#endif
