// A point that has left never comes back, so take UNROLL steps between tests. If it
// has left by then, go back to the start of the block and find the step one at a time.
#ifndef UNROLL
#define UNROLL 16  // steps between tests
#endif
#pragma OPENCL FP_CONTRACT OFF  // only our own fma calls fuse: all rungs round alike

float2 next(float2 z, float2 c)  // z * z + c
{
    return (float2)(fma(z.x, z.x, fma(-z.y, z.y, c.x)), fma(z.x + z.x, z.y, c.y));
}

bool near(float2 z) { return fma(z.x, z.x, z.y * z.y) <= 4.0f; }  // false for NaN too

bool interior(float2 c)  // in the main cardioid, or the disc to its left?
{
    float x = c.x - 0.25f, yy = c.y * c.y, q = x * x + yy;
    return q * (q + x) < 0.25f * yy || (c.x + 1.0f) * (c.x + 1.0f) + yy < 0.0625f;
}

__kernel void mandelbrot_unrolled(__global int *counts, int width, int height,
                                  float left, float top, float pixel, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float2 c = (float2)(left + x * pixel, top - y * pixel), z = 0.0f;

    int count = interior(c) ? limit : 0;
    while (count + UNROLL <= limit) {
        float2 ahead = z;
        #pragma unroll
        for (int k = 0; k < UNROLL; k++) ahead = next(ahead, c);
        if (!near(ahead)) break;
        z = ahead;
        count += UNROLL;
    }
    for (; count < limit && near(z); count++) z = next(z, c);
    counts[y * width + x] = count;
}
