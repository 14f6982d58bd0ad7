kernel void times_table(global int *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    out[y * width + x] = (x + 1) * (y + 1);
}
