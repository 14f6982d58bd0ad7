#version 430
layout(local_size_x = 32) in;
layout(std430, binding = 0) readonly buffer Positions { vec4 position[]; };  // w: mass
layout(std430, binding = 1) writeonly buffer Energies { float energy[]; };
uniform int n;
uniform float softening;

void main() {
    // Your code here.
}
