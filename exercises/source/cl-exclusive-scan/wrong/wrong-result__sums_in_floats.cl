kernel void offsets(global const uint *counts, global uint *starts, const int n)
{
    local float part[64];
    int i = get_global_id(0), me = get_local_id(0);
    uint own = i < n ? counts[i] : 0, sum = own;
    for (int stride = 1; stride < 64; stride *= 2) {
        part[me] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me >= stride) sum += part[me - stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n) starts[i] = sum - own;
}
