#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Positions { vec4 position[]; };   // x, y, z, mass
layout(std430, binding = 1) buffer Velocities { vec4 velocity[]; };  // x, y, z, tint
uniform int n;
uniform float dt, gravity;

void main() {
    // Your code here.
}
