kernel void butterfly(global const float *x, global float *out, int n)
{
    int i = 2 * get_global_id(0);
    if (i < n) {
        float a = x[i], b = x[i + 1];
        out[i] = a + b;
        out[i + 1] = a - b;
    }
}
