#version 430
layout(local_size_x = 64) in;
// Declare the struct, the buffer and the uniform here, and then bounce().

void main() {
    // Your code here.
}
