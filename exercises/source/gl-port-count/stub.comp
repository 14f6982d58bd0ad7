#version 430
layout(local_size_x = 64) in;
// Declare the buffers, the uniforms and the shared variable here.

void main() {
    // Your code here.
}
