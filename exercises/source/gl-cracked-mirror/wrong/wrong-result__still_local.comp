#version 430
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba32f) uniform readonly image2D source;
layout(binding = 1, rgba32f) uniform writeonly image2D mirror;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    ivec2 size = imageSize(source);
    if (pixel.x >= size.x || pixel.y >= size.y) return;
    ivec2 opposite = ivec2(size.x - 1 - int(gl_LocalInvocationID.x), pixel.y);
    imageStore(mirror, pixel, imageLoad(source, opposite));
}
