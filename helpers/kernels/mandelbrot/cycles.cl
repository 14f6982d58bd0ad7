// If z ever repeats exactly, it will go round for ever. Compare it with a saved value,
// saved again at doubling intervals so that a cycle of any length is caught (Brent).
#ifndef UNROLL
#define UNROLL 16  // steps between tests
#endif
#pragma OPENCL FP_CONTRACT OFF  // only our own fma calls fuse: all rungs round alike
#ifdef cl_intel_subgroups       // the same operation, which Intel compiles better
#define fma __builtin_fmaf
#endif

void advance(float *x, float *y, float cx, float cy)  // z = z * z + c
{
    float new_x = fma(*x, *x, fma(-*y, *y, cx));
    *y = fma(*x + *x, *y, cy);
    *x = new_x;
}

bool near(float x, float y) { return fma(x, x, y * y) <= 4.0f; }  // false for NaN

bool interior(float cx, float cy)  // in the main cardioid, or the disc to its left?
{
    float x = cx - 0.25f, yy = cy * cy, q = x * x + yy;
    return q * (q + x) < 0.25f * yy || (cx + 1.0f) * (cx + 1.0f) + yy < 0.0625f;
}

__kernel void mandelbrot_cycles(__global int *counts, int width, int height,
                                float left, float top, float pixel, int limit)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (col >= width || row >= height) return;
    float cx = left + col * pixel, cy = top - row * pixel, x = 0.0f, y = 0.0f;

    int count = 0;
    #pragma unroll
    for (int k = 0; k < 4; k++) {  // most points outside leave within these few steps
        count += near(x, y);
        advance(&x, &y, cx, cy);
    }
    count = interior(cx, cy) ? limit : min(count, limit);

    float saved_x = x, saved_y = y;
    int save_at = UNROLL;
    while (near(x, y) & (count + UNROLL <= limit)) {  // unlike &&, & needs no branch
        float ahead_x = x, ahead_y = y;
        #pragma unroll
        for (int k = 0; k < UNROLL; k++) advance(&ahead_x, &ahead_y, cx, cy);
        if (!near(ahead_x, ahead_y)) break;
        x = ahead_x;
        y = ahead_y;
        count += UNROLL;
        if ((x == saved_x) & (y == saved_y)) count = limit;
        if (count >= save_at) { saved_x = x; saved_y = y; save_at *= 2; }
    }
    for (; (count < limit) & near(x, y); count++) advance(&x, &y, cx, cy);
    counts[row * width + col] = count;
}
