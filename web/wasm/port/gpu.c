kdk_status kdki_gpu_create(executor **made, kdk_system *system, const engine *engine)
{
    return kdki_open_device("gpu", NULL);
}
