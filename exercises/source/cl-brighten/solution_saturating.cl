kernel void brighten(global uchar *pixels, int amount, int n)
{
    int i = get_global_id(0);
    if (i < n) {
        int value = pixels[i] + amount;
        pixels[i] = convert_uchar_sat(value);
    }
}
