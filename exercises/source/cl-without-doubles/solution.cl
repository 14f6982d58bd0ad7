kernel void root_gap(global const float *x, global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n) {
        float value = x[i];
        out[i] = 1.0f / (sqrt(value + 1.0f) + sqrt(value));
    }
}
