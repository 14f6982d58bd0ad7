// One launch, two words moved for each value. Each group posts its tile's total on a
// board, then adds up the posts before its own. Nothing promises that another group is
// running, so it never waits for one: if a post is late, it sums that tile itself.
// The host zeroes the board: two words for each tile.
#ifndef GROUP
#define GROUP 256  // work-items in a group
#endif
#ifndef ITEMS
#define ITEMS 15  // values for each work-item; odd, to avoid bank conflicts
#endif
#ifndef WINDOW
#define WINDOW (GROUP < 32 ? GROUP : 32)  // posts read at once
#endif
#ifndef PATIENCE
#define PATIENCE 64  // looks at a post before doing without it
#endif
#define TILE (GROUP * ITEMS)
#define NOTHING 0  // a post holds nothing yet,
#define TOTAL 1    // or the sum of its tile,
#define PREFIX 2   // or the sum of its tile and all before

// Each half of the value travels in one word with its kind, so no fence is needed.
void post(__global uint *board, int t, uint kind, uint value)
{
    atomic_xchg(&board[2 * t], kind << 16 | (value & 0xFFFF));
    atomic_xchg(&board[2 * t + 1], kind << 16 | value >> 16);
}

uint2 look(__global uint *board, int t)  // gives (kind, value)
{
    for (int tries = 0; tries < PATIENCE; tries++) {
        uint low = atomic_or(&board[2 * t], 0), high = atomic_or(&board[2 * t + 1], 0);
        if (low >> 16 != NOTHING && low >> 16 == high >> 16)
            return (uint2)(low >> 16, high << 16 | (low & 0xFFFF));
    }
    return (uint2)(NOTHING, 0);
}

__kernel void scan_lookback(__global const uint *x, __global uint *out,
                            __global uint *board, int n)
{
    __local uint tile[TILE], part[GROUP], before;
    __local int nearest;  // the last tile seen to have a PREFIX
    int lid = get_local_id(0), group = get_group_id(0), first = group * TILE + lid;
    if (lid == 0) { before = 0; nearest = 0; }
    #pragma unroll 64  // unbounded, a long run would take minutes to compile
    for (int k = 0; k < TILE; k += GROUP)
        tile[k + lid] = first + k < n ? x[first + k] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint run = 0;  // each work-item adds ITEMS neighbours alone...
    for (int k = 0; k < ITEMS; k++) run += tile[lid * ITEMS + k];
    uint sum = run;  // ...and the group scans only the runs' totals
    for (int stride = 1; stride < GROUP; stride *= 2) {
        part[lid] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lid >= stride) sum += part[lid - stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == GROUP - 1) post(board, group, TOTAL, sum);

    for (int end = group, start = 0; end > start; end -= WINDOW) {
        int t = lid < WINDOW ? end - 1 - lid : -1;
        uint2 seen = t >= 0 ? look(board, t) : (uint2)(NOTHING, 0);
        if (seen.x == PREFIX) atomic_max(&nearest, t);
        barrier(CLK_LOCAL_MEM_FENCE);
        start = nearest;
        if (t >= start) {
            if (seen.x == NOTHING)
                for (int k = 0; k < TILE; k++) seen.y += x[t * TILE + k];
            atomic_add(&before, seen.y);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lid == GROUP - 1) post(board, group, PREFIX, before + sum);

    sum += before - run;  // all that comes before this run
    for (int k = 0; k < ITEMS; k++) {
        sum += tile[lid * ITEMS + k];
        tile[lid * ITEMS + k] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    #pragma unroll 64
    for (int k = 0; k < TILE; k += GROUP)
        if (first + k < n) out[first + k] = tile[k + lid];
}
