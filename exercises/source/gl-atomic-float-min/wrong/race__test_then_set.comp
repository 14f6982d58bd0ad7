#version 430
layout(local_size_x = 32) in;
layout(std430, binding = 0) readonly buffer Source { float temperatures[]; };
layout(std430, binding = 1) buffer Result { uint lowest; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n && temperatures[i] < uintBitsToFloat(lowest))
        atomicExchange(lowest, floatBitsToUint(temperatures[i]));
}
