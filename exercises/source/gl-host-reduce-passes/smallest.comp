#version 430
layout(local_size_x = 16) in;
layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) writeonly buffer Result { float result[]; };
uniform int n;
shared float part[16];

void main() {
    int i = int(gl_GlobalInvocationID.x), me = int(gl_LocalInvocationID.x);
    part[me] = source[min(i, n - 1)];  // a repeated value cannot change a minimum
    barrier();
    for (int stride = 8; stride > 0; stride /= 2) {
        if (me < stride) part[me] = min(part[me], part[me + stride]);
        barrier();
    }
    if (me == 0) result[gl_WorkGroupID.x] = part[0];
}
