kernel void keep_positive(global const float *x, global float *kept, global uint *count,
                          const int n)
{
    // Your code here.
}
