#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Positions { vec4 position[]; };
layout(std430, binding = 1) readonly buffer Velocities { vec4 velocity[]; };
uniform int n;
uniform float dt;

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i < n) position[i] += velocity[i] * dt;
}
