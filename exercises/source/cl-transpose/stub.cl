kernel void transpose(global const float *in, global float *out, const int width, const int height)
{
    // Your code here.
}
