#version 430
layout(local_size_x = 16, local_size_y = 4) in;
layout(binding = 2, rgba32f) uniform writeonly image2D image;
uniform vec2 resolution;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = vec2(pixel) / resolution;
    imageStore(image, pixel, vec4(1.0 - uv.y, 0.5 * uv.x, uv.y, 1.0));
}
