__kernel void lengths(__global const float2 *v, __global float *out, int n)
{
    int i = get_global_id(0);
    if (i >= n) return;
    float2 a = v[i];
    float scale = fmax(fabs(a.x), fabs(a.y));
    a /= scale;
    out[i] = scale * sqrt(a.x * a.x + a.y * a.y);
}
