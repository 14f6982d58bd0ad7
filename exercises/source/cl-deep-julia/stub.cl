__kernel void deep_julia(__global int *counts, int width, int height, float pixel,
                         int limit, __global const float2 *orbit)
{
    // Your code here.
}
