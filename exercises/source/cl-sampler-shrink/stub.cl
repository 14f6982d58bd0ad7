kernel void shrink(read_only image2d_t in, write_only image2d_t out)
{
    // Your code here.
}
