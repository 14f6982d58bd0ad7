kernel void histogram(global const uchar *data, global uint *bins, const int n)
{
    // Your code here.
}
