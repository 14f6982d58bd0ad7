#version 430
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0, rgba32f) uniform writeonly image2D image;
uniform vec2 resolution, centre;
uniform float radius, softness;
uniform vec3 ink;

void main()
{
    // Your code here.
}
