kernel void product(global const float *a, global const float *b, global float *c,
                    const int m, const int n, const int k)
{
    local float left[8][8], right[8][8];
    int x = get_local_id(0), y = get_local_id(1);
    int col = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int step = 0; step < k / 8; step++) {
        int across = 8 * step + x, down = 8 * step + y;
        left[y][x] = row < m && across < k ? a[row * k + across] : 0.0f;
        right[y][x] = down < k && col < n ? b[down * n + col] : 0.0f;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 8; i++) sum += left[y][i] * right[i][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n) c[row * n + col] = sum;
}
