kernel void butterfly(global const float *x, global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n && i % 2 == 0) {
        float a = x[i], b = x[i + 1];
        out[i] = a + b;
        out[i + 1] = a - b;
    }
}
