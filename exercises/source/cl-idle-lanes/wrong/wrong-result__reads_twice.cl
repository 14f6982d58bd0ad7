kernel void butterfly(global const float *x, global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n) out[i] = x[i / 2 * 2] + (1 - i % 2 * 2) * x[i / 2 * 2 + 1];
}
