#version 430
layout(local_size_x = 64) in;
// Declare the buffers and the uniform here.

void main() {
    // Your code here.
}
