/* A module has no device. */
typedef void *cl_device_id, *cl_context;
