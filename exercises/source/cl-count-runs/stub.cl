kernel void measure_areas(global const int *labels, global uint *areas, int n)
{
    // Your code here.
}
