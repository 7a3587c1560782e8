/* What the CSV reader and its headers name of Jansson. No value is ever made, so every one is empty. */
#pragma once

#include <stddef.h>

typedef struct json_t json_t;

#define json_array_size(list) ((void)(list), (size_t)0)
#define json_array_get(list, index) ((void)(list), (void)(index), (json_t *)NULL)
#define json_string_value(value) ((void)(value), (const char *)NULL)
#define json_number_value(value) ((void)(value), 0.0)
#define json_object_get(object, key) ((void)(object), (void)(key), (json_t *)NULL)
#define json_is_number(value) ((void)(value), 0)
#define json_is_false(value) ((void)(value), 0)
#define json_incref(value) (value)
#define json_decref(value) ((void)(value))
#define json_decrefp(place) ((void)(place))
