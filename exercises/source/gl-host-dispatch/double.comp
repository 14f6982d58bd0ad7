#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Source { int source[]; };
layout(std430, binding = 1) writeonly buffer Result { int result[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n)
        result[i] = 2 * source[i];
}
