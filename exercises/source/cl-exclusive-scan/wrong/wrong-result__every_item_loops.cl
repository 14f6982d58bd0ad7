kernel void offsets(global const uint *counts, global uint *starts, const int n)
{
    int i = get_global_id(0);
    if (i >= n) return;
    uint sum = 0;  // expect: local memory
    for (int j = i / 64 * 64; j < i; j++) sum += counts[j];
    starts[i] = sum;
}
