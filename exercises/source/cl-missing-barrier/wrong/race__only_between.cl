kernel void ring_sums(global const int *in, global int *out, int turns)
{
    local int ring[64];
    int i = get_global_id(0), me = get_local_id(0);
    ring[me] = in[i];
    for (int turn = 0; turn < turns; turn++) {
        int next = ring[(me + 1) % 64];
        barrier(CLK_LOCAL_MEM_FENCE);  // everyone has read
        ring[me] += next;
    }
    out[i] = ring[me];
}
