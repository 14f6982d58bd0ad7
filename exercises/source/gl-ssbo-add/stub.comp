#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Source { int source[]; };
// Declare the result's buffer here.
uniform uint n;
uniform int value;

void main() {
    // Your code here.
}
