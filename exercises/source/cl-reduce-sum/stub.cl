kernel void reduce_sum(global const float *in, global float *partial, local float *scratch, const int n)
{
    // Your code here.
}
