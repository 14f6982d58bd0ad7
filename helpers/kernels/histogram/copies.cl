// Keep several copies of each bin side by side, and give neighbouring work-items
// different ones. With 32, no two lanes of a warp meet in a bank, whatever the data.
#ifndef GROUP
#define GROUP 256  // work-items in a group
#endif
#ifndef ITEMS
#define ITEMS 16  // loads of 16 bytes for each work-item
#endif
#ifndef COPIES
#define COPIES 16  // each takes 1 KB of local memory
#endif
#if COPIES >= GROUP  // a copy that nobody shares needs no atomics
#define COUNT(bin) mine[(bin) * COPIES + lid]++
#else
#define COUNT(bin) atomic_inc(&mine[(bin) * COPIES + lid % COPIES])
#endif

__kernel void histogram_copies(__global const uchar *data, __global uint *bins, int n)
{
    __local uint mine[256 * COPIES];
    __global const uint4 *data16 = (__global const uint4 *)data;
    int lid = get_local_id(0), first = get_group_id(0) * GROUP * ITEMS + lid;
    for (int i = lid; i < 256 * COPIES; i += GROUP) mine[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < ITEMS && first + k * GROUP < n / 16; k++) {
        uint4 words = data16[first + k * GROUP];
        #pragma unroll
        for (int shift = 0; shift < 32; shift += 8) {
            uint4 bytes = (words >> shift) & 255;
            COUNT(bytes.x); COUNT(bytes.y); COUNT(bytes.z); COUNT(bytes.w);
        }
    }
    if (first == 0)  // up to 15 bytes are left over
        for (int i = n / 16 * 16; i < n; i++) COUNT(data[i]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int bin = lid; bin < 256; bin += GROUP) {
        uint count = 0;  // each work-item starts at a different copy, so in its own bank
        for (int c = 0; c < COPIES; c++) count += mine[bin * COPIES + (bin + c) % COPIES];
        if (count > 0) atomic_add(&bins[bin], count);
    }
}
