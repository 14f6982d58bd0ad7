kernel void turn(global const uint *in, global uint *out, int width, int height)
{
    int lx = get_local_id(0), ly = get_local_id(1);
    int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    for (int y = top + ly; y < min(top + 32, height); y += 8)
        if (left + lx < width) out[(left + lx + 1) * height - 1 - y] = in[y * width + left + lx];
}
