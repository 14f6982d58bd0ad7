kernel void turn(global const uint *in, global uint *out, int width, int height)
{
    int lx = get_local_id(0), ly = get_local_id(1);
    int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    // Your code here.
}
