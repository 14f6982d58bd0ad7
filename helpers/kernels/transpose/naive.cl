// Neighbouring work-items read neighbouring words, but write a whole row apart.

__kernel void transpose_naive(__global const float *a, __global float *out,
                              int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) out[x * height + y] = a[y * width + x];
}
