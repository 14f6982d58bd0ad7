// One work-item for each byte, and every one of them adds to the same 256 counters.
// The host sets the bins to zero first.

__kernel void histogram_global(__global const uchar *data, __global uint *bins, int n)
{
    int i = get_global_id(0);
    if (i < n) atomic_inc(&bins[data[i]]);
}
