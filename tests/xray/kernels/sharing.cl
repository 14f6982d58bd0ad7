kernel void sharing(global int *far, global int *result)
{
    local int near[32];
    int lid = get_local_id(0), group = get_group_id(0), s = lid;
    near[lid] = near[lid + 16] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    BODY
    result[get_global_id(0)] = s;
}
