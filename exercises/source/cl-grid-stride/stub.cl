kernel void reverse(global const float *in, global float *out, int n)
{
    // Your code here.
}
