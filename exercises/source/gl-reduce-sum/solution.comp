#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) writeonly buffer Partial { float partial[]; };
uniform uint n;
shared float scratch[gl_WorkGroupSize.x];

void main() {
    uint i = gl_GlobalInvocationID.x, me = gl_LocalInvocationID.x;
    scratch[me] = i < n ? source[i] : 0.0;
    for (uint stride = gl_WorkGroupSize.x / 2u; stride > 0u; stride /= 2u) {
        barrier();
        if (me < stride)
            scratch[me] += scratch[me + stride];
    }
    if (me == 0u)
        partial[gl_WorkGroupID.x] = scratch[0];
}
