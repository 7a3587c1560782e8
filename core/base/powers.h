/* A physical dimension as text, such as L^3/T^2. */
#pragma once

#include "core/base/error.h"

/* Up to the text's end, or one of the characters `ends`. */
bool kdki_read_dimension(const char *text, const char *ends, kdk_dimension *dimension);
