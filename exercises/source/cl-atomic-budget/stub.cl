kernel void count_byte(global const uchar *text, global int *count, int n, uchar wanted)
{
    // Your code here.
}
