#version 430
// Load four values at once: a quarter of the instructions, and four times the
// bytes on their way from memory. A group sums 4 * GROUP * ITEMS values.
#ifndef GROUP
#define GROUP 256  // work-items in a group, a power of two
#endif
#ifndef ITEMS
#define ITEMS 16  // loads of four values for each work-item
#endif

layout(local_size_x = GROUP) in;
layout(std430, binding = 0) readonly buffer Input { float x[]; };
layout(std430, binding = 0) readonly buffer Input4 { vec4 x4[]; };  // the same bytes
layout(std430, binding = 1) writeonly buffer Output { float sums[]; };
uniform int n;
shared float part[GROUP];

void main()
{
    int lid = int(gl_LocalInvocationID.x);
    int first = int(gl_WorkGroupID.x) * GROUP * ITEMS + lid;
    vec4 sum = vec4(0.0);
    for (int k = 0; k < ITEMS; k++) {
        int i = first + k * GROUP;
        sum += i < n / 4 ? x4[i] : vec4(0.0);
    }
    if (first == 0)  // up to three values are left over
        for (int i = n / 4 * 4; i < n; i++) sum.x += x[i];
    part[lid] = (sum.x + sum.y) + (sum.z + sum.w);
    barrier();

    for (int stride = GROUP / 2; stride > 0; stride /= 2) {
        if (lid < stride) part[lid] += part[lid + stride];
        barrier();
    }
    if (lid == 0) sums[gl_WorkGroupID.x] = part[0];
}
