kernel void reverse(global const float *in, global float *out, int n)
{
    int each = (n + get_global_size(0) - 1) / get_global_size(0);
    int start = get_global_id(0) * each;
    for (int i = start; i < min(start + each, n); i++) out[i] = in[n - 1 - i];
}
