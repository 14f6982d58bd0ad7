#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Source { float source[]; };
layout(std430, binding = 1) writeonly buffer Partial { float partial[]; };
uniform uint n;

void main() {
    // Your code here.
}
