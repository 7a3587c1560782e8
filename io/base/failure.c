#include "io/base/failure.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>

#include "io/base/c_locale.h"

static _Thread_local struct {
    kdk_status status;
    int reason; /* errno */
    char message[MESSAGE_SIZE];
} failure;

const char *kdk_io_error_message(void)
{
    return failure.message;
}

kdk_status kdkio_record_failure(kdk_status status, const char *format, ...)
{
    if (failure.status) return failure.status;
    failure.reason = errno;
    USE_C_LOCALE;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure.message, sizeof failure.message, format, arguments);
    va_end(arguments);
    return failure.status = status;
}

bool kdkio_library_ok(kdk_status status)
{
    return status == KDK_OK || fail_with(status, "%s", kdk_error_message());
}

bool kdkio_has_failed(void)
{
    return failure.status != KDK_OK;
}

bool kdkio_retract_failure(kdk_status status, char message[MESSAGE_SIZE])
{
    if (failure.status != status) return false;
    failure.status = KDK_OK;
    return memcpy(message, failure.message, MESSAGE_SIZE);
}

kdk_status kdkio_conclude(void)
{
    kdk_status status = failure.status;
    failure.status = KDK_OK;
    if (status == KDK_ERROR_FILE) errno = failure.reason;
    return status;
}
