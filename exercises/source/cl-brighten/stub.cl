kernel void brighten(global uchar *pixels, int amount, int n)
{
    // Your code here.
}
