kernel void reverse(global const float *in, global float *out, int n)
{
    for (int i = get_global_id(0); i < n; i += get_global_size(0))
        out[n - 1 - i] = in[i];
}
