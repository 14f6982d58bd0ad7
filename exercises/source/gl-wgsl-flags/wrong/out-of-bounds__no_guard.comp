#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Flags { uint flags[]; };
layout(std430, binding = 1) writeonly buffer Seen { uint seen[]; };
shared uint any_set;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (gl_LocalInvocationIndex == 0u) any_set = 0u;
    barrier();
    atomicOr(any_set, flags[i]);
    barrier();
    if (gl_LocalInvocationIndex == 0u) seen[gl_WorkGroupID.x] = any_set;
}
