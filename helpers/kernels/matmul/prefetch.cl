// Ask for the next tiles before multiplying these, so that arithmetic fills the wait.
// With two sets of tiles, used in turn, one barrier in each step is enough.
#ifndef WIDE
#define WIDE 16  // a group is WIDE x HIGH work-items
#endif
#ifndef HIGH
#define HIGH 16
#endif
#ifndef ROWS
#define ROWS 8  // a work-item sums ROWS x QUADS float4s of c
#endif
#ifndef QUADS
#define QUADS 2
#endif
#ifndef DEPTH
#define DEPTH 4  // float4s of k in a step
#endif
#define GROUP (WIDE * HIGH)
#define TILE_H (HIGH * ROWS)   // the group's tile of c, in rows
#define TILE_W (WIDE * QUADS)  // and in float4s
#define A_LOADS (TILE_H * DEPTH / GROUP)  // float4s that a work-item copies in a step:
#define B_LOADS (4 * DEPTH * TILE_W / GROUP)  // both must come out whole
#define EACH(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)
#define LANE(v, i) (i == 0 ? v.x : i == 1 ? v.y : i == 2 ? v.z : v.w)

// Four neighbours from a row, with zeros outside the matrix. A float4 must be aligned.
float4 load4(__global const float *p, int rows, int cols, int row, int col)
{
    if (row >= rows || col >= cols) return 0.0f;
    p += row * cols + col;
    if (cols % 4 == 0) return *(__global const float4 *)p;
    int more = cols - col - 1;
    return (float4)(p[0], more > 0 ? p[1] : 0, more > 1 ? p[2] : 0, more > 2 ? p[3] : 0);
}

void store4(__global float *p, int rows, int cols, int row, int col, float4 v)
{
    if (row >= rows || col >= cols) return;
    p += row * cols + col;
    if (cols % 4 == 0) { *(__global float4 *)p = v; return; }
    float each[4] = {v.x, v.y, v.z, v.w};
    EACH(i, 4) if (col + i < cols) p[i] = each[i];
}

__kernel void matmul_prefetch(__global const float *a, __global const float *b,
                              __global float *c, int m, int n, int k)
{
    __local float4 a_tile[2][TILE_H * DEPTH], b_tile[2][4 * DEPTH * TILE_W];
    int x = get_local_id(0), y = get_local_id(1), lid = y * WIDE + x;
    int left = get_group_id(0) * TILE_W * 4, top = get_group_id(1) * TILE_H;
    float4 sum[ROWS][QUADS];
    EACH(r, ROWS) EACH(q, QUADS) sum[r][q] = 0.0f;

    // The first turn has nothing to multiply yet; the last one fetches only zeros.
    for (int next = 0, now = 0; next < k + 4 * DEPTH; next += 4 * DEPTH, now ^= 1) {
        float4 next_a[A_LOADS], next_b[B_LOADS];
        EACH(j, A_LOADS) {
            int i = lid + j * GROUP;
            next_a[j] = load4(a, m, k, top + i / DEPTH, next + i % DEPTH * 4);
        }
        EACH(j, B_LOADS) {
            int i = lid + j * GROUP;
            next_b[j] = load4(b, k, n, next + i / TILE_W, left + i % TILE_W * 4);
        }
        if (next > 0) EACH(d, DEPTH) {
            float4 from_a[ROWS];
            EACH(r, ROWS) from_a[r] = a_tile[now][(y + r * HIGH) * DEPTH + d];
            EACH(i, 4) EACH(q, QUADS) {
                float4 from_b = b_tile[now][(4 * d + i) * TILE_W + x + q * WIDE];
                EACH(r, ROWS) sum[r][q] += LANE(from_a[r], i) * from_b;
            }
        }
        EACH(j, A_LOADS) a_tile[now ^ 1][lid + j * GROUP] = next_a[j];
        EACH(j, B_LOADS) b_tile[now ^ 1][lid + j * GROUP] = next_b[j];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    EACH(r, ROWS) EACH(q, QUADS)
        store4(c, m, n, top + y + r * HIGH, left + 4 * (x + q * WIDE), sum[r][q]);
}
