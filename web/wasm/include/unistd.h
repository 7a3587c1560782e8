/* WASI does not know the machine's memory, but a module can address 4 GB. */
#include_next <unistd.h>

#define sysconf(name) ((name) == _SC_PHYS_PAGES || (name) == _SC_PAGESIZE ? 65536 : -1)
