#version 430
layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(r32f, binding = 0) writeonly uniform image3D volume;
uniform float ring, tube;

void main() {
    // Your code here.
}
