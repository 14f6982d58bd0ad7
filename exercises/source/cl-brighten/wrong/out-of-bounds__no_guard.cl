kernel void brighten(global uchar *pixels, int amount, int n)
{
    int i = get_global_id(0);
    {
        int value = pixels[i] + amount;
        pixels[i] = min(max(value, 0), 255);
    }
}
