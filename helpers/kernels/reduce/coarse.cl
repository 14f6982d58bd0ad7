// Each work-item first adds ITEMS values in a register, so one tree serves ITEMS
// times as much data. Its values lie GROUP apart, which keeps the loads coalesced.
#ifndef GROUP
#define GROUP 256  // work-items in a group, a power of two
#endif
#ifndef ITEMS
#define ITEMS 16  // values for each work-item
#endif

__kernel void reduce_coarse(__global const float *x, __global float *sums, int n)
{
    __local float part[GROUP];
    int lid = get_local_id(0), first = get_group_id(0) * GROUP * ITEMS + lid;
    float sum = 0.0f;
    for (int k = 0; k < ITEMS; k++) {
        int i = first + k * GROUP;
        sum += i < n ? x[i] : 0.0f;
    }
    part[lid] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int stride = GROUP / 2; stride > 0; stride /= 2) {
        if (lid < stride) part[lid] += part[lid + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == 0) sums[get_group_id(0)] = part[0];
}
