#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Values { float values[]; };
layout(std430, binding = 1) buffer Bins { uint bins[]; };
uniform uint n;
uniform float lowest, step_size;

void main() {
    // Your code here.
}
