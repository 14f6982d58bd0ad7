__kernel void lengths(__global const float2 *v, __global float *out, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;
    float2 a = v[i];
    out[i] = length(convert_double2(a));
}
// expect: uses double
