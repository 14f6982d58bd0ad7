kernel void histogram(global const uchar *data, global uint *bins, const int n)
{
    int i = get_global_id(0);
        atomic_inc(&bins[data[i]]);
}
