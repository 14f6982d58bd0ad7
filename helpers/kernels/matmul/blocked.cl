// Each work-item keeps BLOCK x BLOCK sums in registers. It loads 2 * BLOCK words from
// local memory, and gets BLOCK * BLOCK multiply-adds out of them.
#ifndef SIDE
#define SIDE 16  // a group is SIDE x SIDE work-items
#endif
#ifndef BLOCK
#define BLOCK 4
#endif
#define TILE (SIDE * BLOCK)  // a group fills TILE x TILE elements of c
#define EACH(i) for (int i = 0; i < BLOCK; i++)

__kernel void matmul_blocked(__global const float *a, __global const float *b,
                             __global float *c, int m, int n, int k)
{
    __local float a_tile[TILE][SIDE], b_tile[SIDE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * TILE + x, top = get_group_id(1) * TILE + y;
    float sum[BLOCK][BLOCK];
    EACH(r) EACH(s) sum[r][s] = 0.0f;

    for (int start = 0; start < k; start += SIDE) {
        EACH(r) {
            int row = top + r * SIDE, col = left + r * SIDE;
            bool in_a = row < m && start + x < k, in_b = start + y < k && col < n;
            a_tile[y + r * SIDE][x] = in_a ? a[row * k + start + x] : 0.0f;
            b_tile[y][x + r * SIDE] = in_b ? b[(start + y) * n + col] : 0.0f;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < SIDE; i++) {
            float from_a[BLOCK], from_b[BLOCK];
            EACH(r) from_a[r] = a_tile[y + r * SIDE][i];
            EACH(s) from_b[s] = b_tile[i][x + s * SIDE];
            EACH(r) EACH(s) sum[r][s] += from_a[r] * from_b[s];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    EACH(r) EACH(s) {
        int row = top + r * SIDE, col = left + s * SIDE;
        if (row < m && col < n) c[row * n + col] = sum[r][s];
    }
}
