#include <fcntl.h>
#include <unistd.h>

#include <kickdrift/io_private.h>

/* open gives the lowest free descriptor. One of O_PATH can be neither read nor written, like a closed one. */
void kdk_io_reserve_standard_descriptors(void)
{
    int descriptor;
    do descriptor = open("/", O_PATH);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0) close(descriptor);
}
