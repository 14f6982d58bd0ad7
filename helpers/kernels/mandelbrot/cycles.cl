// If z ever repeats exactly, it will go round for ever. Compare it with a saved value,
// saved again at doubling intervals so that a cycle of any length is caught (Brent).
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

__kernel void mandelbrot_cycles(__global int *counts, int width, int height,
                                float left, float top, float pixel, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float2 c = (float2)(left + x * pixel, top - y * pixel), z = 0.0f;

    int count = interior(c) ? limit : 0;
    float2 saved = z;
    int save_at = UNROLL;
    while (count + UNROLL <= limit) {
        float2 ahead = z;
        #pragma unroll
        for (int k = 0; k < UNROLL; k++) ahead = next(ahead, c);
        if (!near(ahead)) break;
        z = ahead;
        count += UNROLL;
        if (z.x == saved.x && z.y == saved.y) count = limit;
        if (count == save_at) { saved = z; save_at *= 2; }
    }
    for (; count < limit && near(z); count++) z = next(z, c);
    counts[y * width + x] = count;
}
