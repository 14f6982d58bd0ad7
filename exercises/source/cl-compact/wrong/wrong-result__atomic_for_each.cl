kernel void keep_positive(global const float *x, global float *kept, global uint *count,
                          const int n)
{
    int i = get_global_id(0);  // expect: whole group
    if (i < n && x[i] > 0.0f) kept[atomic_inc(count)] = x[i];
}
