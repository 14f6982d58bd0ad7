kernel void histogram(global const char *data, global uint *bins, const int n)
{
    int i = get_global_id(0);
    if (i < n)
        atomic_inc(&bins[data[i]]);
}
