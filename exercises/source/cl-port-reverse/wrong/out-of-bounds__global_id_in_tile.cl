kernel void reverse_blocks(global const int *in, global int *out)
{
    local int tile[64];
    int t = get_global_id(0);
    int start = get_group_id(0) * get_local_size(0);
    tile[t] = in[start + t];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[start + t] = tile[get_local_size(0) - 1 - t];
}
