// Load float4s: a quarter of the load instructions leaves more turns for multiply-adds.
// The tile of a is kept transposed, so that four of a work-item's rows make one float4.
#ifndef WIDE
#define WIDE 16  // a group is WIDE x HIGH work-items
#endif
#ifndef HIGH
#define HIGH 16
#endif
#ifndef ROWS
#define ROWS 8  // a work-item sums ROWS x QUADS float4s of c; 4 divides ROWS
#endif
#ifndef QUADS
#define QUADS 2
#endif
#ifndef DEPTH
#define DEPTH 8  // how far along k a step goes; 4 divides it
#endif
#define GROUP (WIDE * HIGH)
#define TILE_H (HIGH * ROWS / 4)  // the group's tile of c, in fours
#define TILE_W (WIDE * QUADS)
#define A_LOADS (DEPTH * TILE_H / GROUP)  // float4s that a work-item copies in a step:
#define B_LOADS (DEPTH * TILE_W / GROUP)  // both must come out whole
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
    if (cols % 4 == 0) *(__global float4 *)p = v;
    else EACH(i, 4) if (col + i < cols) p[i] = LANE(v, i);
}

__kernel void matmul_vector(__global const float *a, __global const float *b,
                            __global float *c, int m, int n, int k)
{
    __local float4 a_tile[DEPTH][TILE_H + 1], b_tile[DEPTH][TILE_W];
    int x = get_local_id(0), y = get_local_id(1), lid = y * WIDE + x;
    int left = get_group_id(0) * TILE_W * 4, top = get_group_id(1) * TILE_H * 4;
    float4 sum[ROWS][QUADS];
    EACH(r, ROWS) EACH(q, QUADS) sum[r][q] = 0.0f;

    for (int start = 0; start < k; start += DEPTH) {
        EACH(j, A_LOADS) {
            int i = 4 * (lid + j * GROUP), row = i / DEPTH, d = i % DEPTH;
            float4 v = load4(a, m, k, top + row, start + d);
            EACH(e, 4) ((__local float *)a_tile[d + e])[row] = LANE(v, e);
        }
        EACH(j, B_LOADS) {
            int i = lid + j * GROUP, d = i / TILE_W, quad = i % TILE_W;
            b_tile[d][quad] = load4(b, k, n, start + d, left + 4 * quad);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        EACH(d, DEPTH) {
            float4 from_a[ROWS / 4], from_b[QUADS];
            EACH(r, ROWS / 4) from_a[r] = a_tile[d][y + r * HIGH];
            EACH(q, QUADS) from_b[q] = b_tile[d][x + q * WIDE];
            EACH(r, ROWS) EACH(q, QUADS)
                sum[r][q] += LANE(from_a[r / 4], r % 4) * from_b[q];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    EACH(r, ROWS) EACH(q, QUADS) {
        int row = top + 4 * (y + r / 4 * HIGH) + r % 4, col = left + 4 * (x + q * WIDE);
        store4(c, m, n, row, col, sum[r][q]);
    }
}
