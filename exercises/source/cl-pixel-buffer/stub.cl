kernel void to_pixels(global const float *heat, global uchar4 *pixels, int width, int height)
{
    // Your code here.
}
