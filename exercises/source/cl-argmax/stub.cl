kernel void argmax(global const float *values, global int *places, int n)
{
    // Your code here.
}
