// Nine tenths of the set lie in two shapes with known formulas. A point in either
// needs no steps at all.
#pragma OPENCL FP_CONTRACT OFF  // only our own fma calls fuse: all rungs round alike

float2 next(float2 z, float2 c)  // z * z + c
{
    return (float2)(fma(z.x, z.x, fma(-z.y, z.y, c.x)), fma(z.x + z.x, z.y, c.y));
}

bool near(float2 z) { return fma(z.x, z.x, z.y * z.y) <= 4.0f; }

bool interior(float2 c)  // in the main cardioid, or the disc to its left?
{
    float x = c.x - 0.25f, yy = c.y * c.y, q = x * x + yy;
    return q * (q + x) < 0.25f * yy || (c.x + 1.0f) * (c.x + 1.0f) + yy < 0.0625f;
}

__kernel void mandelbrot_interior(__global int *counts, int width, int height,
                                  float left, float top, float pixel, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float2 c = (float2)(left + x * pixel, top - y * pixel), z = 0.0f;

    int count = interior(c) ? limit : 0;
    for (; count < limit && near(z); count++) z = next(z, c);
    counts[y * width + x] = count;
}
