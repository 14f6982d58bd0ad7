kernel void brighten(global uchar *pixels, int amount, int n)
{
    int i = get_global_id(0);
    if (i < n) {
        uchar value = pixels[i] + amount;
        pixels[i] = min(max((int)value, 0), 255);
    }
}
