#version 430
// Copy a pixel buffer into a texture. NVIDIA's driver is far slower at texture.write.
layout(local_size_x = 32, local_size_y = 8) in;
layout(std430, binding = 0) readonly buffer Pixels { uint pixels[]; };
layout(rgba8, binding = 0) writeonly uniform image2D picture;

void main()
{
    ivec2 size = imageSize(picture), at = ivec2(gl_GlobalInvocationID.xy);
    if (at.x < size.x && at.y < size.y)
        imageStore(picture, at, unpackUnorm4x8(pixels[at.y * size.x + at.x]));
}
