kernel void distances(global const float *a, global const float *b, global float *c,
                      const int m, const int n, const int k)
{
    // Your code here.
}
