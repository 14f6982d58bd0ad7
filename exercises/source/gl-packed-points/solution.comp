#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Points { float xyz[]; };
layout(std430, binding = 1) writeonly buffer Result { float distances[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    vec3 point = vec3(xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]);
    distances[i] = length(point);
}
