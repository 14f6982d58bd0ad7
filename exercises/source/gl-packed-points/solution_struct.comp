#version 430
layout(local_size_x = 64) in;
struct Point { float x, y, z; };
layout(std430, binding = 0) readonly buffer Points { Point points[]; };
layout(std430, binding = 1) writeonly buffer Result { float distances[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    distances[i] = length(vec3(points[i].x, points[i].y, points[i].z));
}
