/* There are no files, temporary or other. */
#include_next <stdio.h>

#define tmpfile() NULL
