#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Points { vec3 points[]; };
layout(std430, binding = 1) writeonly buffer Result { float distances[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    distances[i] = length(points[i]);
}
