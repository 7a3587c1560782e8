/* The forces are linked in, so there is never a library to close. */
#define dlclose(library) ((void)(library))
