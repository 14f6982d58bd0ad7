kernel void dot_product(global const float *a, global const float *b, global float *sums, int n)
{
    // Your code here.
}
