// One grey Mandelbrot frame, written to a pixel buffer or straight into a texture.
#pragma OPENCL FP_CONTRACT OFF  // only our own fma calls fuse: all rungs round alike

uchar shade(float cx, float cy, int limit)
{
    float x = 0.0f, y = 0.0f;
    int count = 0;
    for (; count < limit && fma(x, x, y * y) <= 4.0f; count++) {
        float next_x = fma(x, x, fma(-y, y, cx));
        y = fma(x + x, y, cy);
        x = next_x;
    }
    // Black inside. Intel's CPU runtime (2026.22) miscompiles `count < limit ? ... : 0`
    // after such a loop, so a remainder does the job.
    return 255 * (count % limit) / limit;
}

__kernel void frame_to_buffer(__global uchar4 *pixels, int width, int height,
                              float left, float top, float pixel, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    uchar grey = shade(left + x * pixel, top - y * pixel, limit);
    pixels[y * width + x] = (uchar4)(grey, grey, grey, 255);
}

#ifdef __IMAGE_SUPPORT__
__kernel void frame_to_image(__write_only image2d_t pixels, int width, int height,
                             float left, float top, float pixel, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float grey = shade(left + x * pixel, top - y * pixel, limit) / 255.0f;
    write_imagef(pixels, (int2)(x, y), (float4)(grey, grey, grey, 1.0f));
}
#endif
