#version 430
// Each work-item first adds ITEMS values in a register, so one tree serves ITEMS
// times as much data. Its values lie GROUP apart, which keeps the loads coalesced.
#ifndef GROUP
#define GROUP 256  // work-items in a group, a power of two
#endif
#ifndef ITEMS
#define ITEMS 16  // values for each work-item
#endif

layout(local_size_x = GROUP) in;
layout(std430, binding = 0) readonly buffer Input { float x[]; };
layout(std430, binding = 1) writeonly buffer Output { float sums[]; };
uniform int n;
shared float part[GROUP];

void main()
{
    int lid = int(gl_LocalInvocationID.x);
    int first = int(gl_WorkGroupID.x) * GROUP * ITEMS + lid;
    float sum = 0.0;
    for (int k = 0; k < ITEMS; k++) {
        int i = first + k * GROUP;
        sum += i < n ? x[i] : 0.0;
    }
    part[lid] = sum;
    barrier();

    for (int stride = GROUP / 2; stride > 0; stride /= 2) {
        if (lid < stride) part[lid] += part[lid + stride];
        barrier();
    }
    if (lid == 0) sums[gl_WorkGroupID.x] = part[0];
}
