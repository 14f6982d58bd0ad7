kernel void negative(global const uchar *in, global uchar *out, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    int i = y * width + x;
    if (x >= width || y >= height) return;
    out[i] = 255 - in[i];
}
