kernel void butterfly(global const float *x, global float *out, int n)
{
    int pair = get_global_id(0);
    if (pair < n / 2) {
        float2 v = vload2(pair, x);
        vstore2((float2)(v.x + v.y, v.x - v.y), pair, out);
    }
}
