kernel void root_gap(global const float *x, global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n) {
        float value = x[i];
        out[i] = sqrt(value + 1.0) - sqrt(value + 0.0);
    }
}
// expect: 1.0 is a double
