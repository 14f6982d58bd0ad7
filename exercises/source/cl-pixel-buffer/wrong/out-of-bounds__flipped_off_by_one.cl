kernel void to_pixels(global const float *heat, global uchar4 *pixels, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float t = clamp(heat[(height - y) * width + x], 0.0f, 1.0f);
    uchar red = 255 * t, green = 255 * t * t, blue = 255 * (1 - t);
    pixels[y * width + x] = (uchar4)(red, green, blue, 255);
}
