kernel void scaled_add(global const float *a, global const float *b, global float *out,
                       const float scale, const int n)
{
    size_t k = get_global_id(0);
    if (k >= n)
        return;
    out[k] = fma(scale, a[k], b[k]);
}
