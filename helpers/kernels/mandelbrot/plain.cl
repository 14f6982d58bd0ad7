// Count the steps of z = z * z + c until z leaves the circle of radius 2. Points of the
// set never leave, so each of them costs the whole limit.
#pragma OPENCL FP_CONTRACT OFF  // only our own fma calls fuse: all rungs round alike

float2 next(float2 z, float2 c)  // z * z + c
{
    return (float2)(fma(z.x, z.x, fma(-z.y, z.y, c.x)), fma(z.x + z.x, z.y, c.y));
}

bool near(float2 z) { return fma(z.x, z.x, z.y * z.y) <= 4.0f; }

__kernel void mandelbrot_plain(__global int *counts, int width, int height,
                               float left, float top, float pixel, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float2 c = (float2)(left + x * pixel, top - y * pixel), z = 0.0f;

    int count = 0;
    for (; count < limit && near(z); count++) z = next(z, c);
    counts[y * width + x] = count;
}
