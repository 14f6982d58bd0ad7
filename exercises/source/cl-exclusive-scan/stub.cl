kernel void offsets(global const uint *counts, global uint *starts, const int n)
{
    // Your code here.
}
