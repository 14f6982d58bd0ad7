// Each group counts GROUP * ITEMS bytes in bins of its own, in local memory, and
// adds them to the global bins once.
#ifndef GROUP
#define GROUP 256  // work-items in a group
#endif
#ifndef ITEMS
#define ITEMS 64  // bytes for each work-item
#endif

__kernel void histogram_local(__global const uchar *data, __global uint *bins, int n)
{
    __local uint mine[256];
    int lid = get_local_id(0), first = get_group_id(0) * GROUP * ITEMS + lid;
    for (int bin = lid; bin < 256; bin += GROUP) mine[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < ITEMS; k++) {
        int i = first + k * GROUP;
        if (i < n) atomic_inc(&mine[data[i]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = lid; bin < 256; bin += GROUP)
        if (mine[bin] > 0) atomic_add(&bins[bin], mine[bin]);
}
