/* A function that can fail returns false once it has recorded the cause here. The first cause is kept until
 * the public function that is under way concludes. */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <string.h>

#include <kickdrift/io_private.h>

enum { MESSAGE_SIZE = 8192 };

__attribute__((format(printf, 2, 3))) kdk_status kdkio_record_failure(kdk_status status, const char *format,
                                                                      ...);

/* Inline, so that compilers and analysers know that a failure is false. */
static inline bool as_false(kdk_status status)
{
    (void)status;
    return false;
}

#define fail_with(status, ...) as_false(kdkio_record_failure(status, __VA_ARGS__))
#define fail(...) fail_with(KDK_ERROR_DATA, __VA_ARGS__)
#define fail_file(...) fail_with(KDK_ERROR_FILE, __VA_ARGS__)
#define fail_errno(format, ...) fail_file(format ": %s", ##__VA_ARGS__, strerror(errno))
#define fail_usage(...) fail_with(KDK_ERROR_ARGUMENT, __VA_ARGS__)
#define fail_conflict(...) fail_with(KDK_ERROR_CONFLICT, __VA_ARGS__)
/* For the arguments of a public function. */
#define given(pointers) ((pointers) || fail_usage("%s: an argument is NULL", __func__))

/* Whether a call of libkickdrift succeeded. If not, records its status and message. */
bool kdkio_library_ok(kdk_status status);
bool kdkio_has_failed(void);
/* If the failure has this status, takes it back and gives its message. */
bool kdkio_retract_failure(kdk_status status, char message[MESSAGE_SIZE]);
/* What a public function returns. The next one starts afresh. */
kdk_status kdkio_conclude(void);
