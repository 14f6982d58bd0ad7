#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Source { int source[]; };
layout(std430, binding = 1) writeonly buffer Result { int result[]; };
uniform uint n;
uniform int value;

void main() {
    uint i = gl_LocalInvocationID.x;
    if (i < n)
        result[i] = source[i] + value;
}
