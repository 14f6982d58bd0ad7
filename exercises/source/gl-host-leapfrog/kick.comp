#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Positions { vec4 position[]; };
layout(std430, binding = 1) buffer Velocities { vec4 velocity[]; };
uniform int n;
uniform float dt;

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i >= n) return;
    vec4 left = position[max(i - 1, 0)], right = position[min(i + 1, n - 1)];
    velocity[i] += (left - 2.0 * position[i] + right) * dt;
}
