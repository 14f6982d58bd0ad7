#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba32f, binding = 0) readonly uniform image3D smoke;  // colour, and density
layout(rgba32f, binding = 1) writeonly uniform image2D picture;
uniform float h;

void main() {
    // Your code here.
}
