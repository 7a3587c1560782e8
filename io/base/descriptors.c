#include <fcntl.h>
#include <unistd.h>

#include <kickdrift/io_private.h>

/* open gives the lowest free descriptor. One that is open the wrong way round fails like a closed one. */
void kdk_io_reserve_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}
