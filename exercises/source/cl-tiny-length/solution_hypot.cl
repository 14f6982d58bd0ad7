__kernel void lengths(__global const float2 *v, __global float *out, int n)
{
    int i = get_global_id(0);
    if (i < n) out[i] = hypot(v[i].x, v[i].y);
}
