#define PIXEL(x, y) in[clamp(y, 0, height - 1) * width + clamp(x, 0, width - 1)]

kernel void dilate(global const int *in, global int *out, int width, int height)
{
    local int tile[10][10];
    int x = get_global_id(0), y = get_global_id(1);
    int lx = get_local_id(0), ly = get_local_id(1);
    tile[ly + 1][lx + 1] = PIXEL(x, y);
    if (lx == 0) tile[ly + 1][0] = PIXEL(x - 1, y);
    if (lx == 7) tile[ly + 1][9] = PIXEL(x + 1, y);
    if (ly == 0) tile[0][lx + 1] = PIXEL(x, y - 1);
    if (ly == 7) tile[9][lx + 1] = PIXEL(x, y + 1);
    if (lx == 0 && ly == 0) tile[0][0] = PIXEL(x - 1, y - 1);
    barrier(CLK_LOCAL_MEM_FENCE);

    int most = INT_MIN;
    for (int dy = 0; dy < 3; dy++)
        for (int dx = 0; dx < 3; dx++) most = max(most, tile[ly + dy][lx + dx]);
    if (x < width && y < height) out[y * width + x] = most;
}
