kernel void vector_add(global const float *a, global const float *b, global float *out, const int n)
{
    // Your code here.
}
