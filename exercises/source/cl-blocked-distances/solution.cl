kernel void distances(global const float *a, global const float *b, global float *c,
                      const int m, const int n, const int k)
{
    int left = 4 * get_global_id(0), top = 4 * get_global_id(1);
    if (left >= n || top >= m) return;
    float sum[4][4];
    for (int r = 0; r < 4; r++)
        for (int s = 0; s < 4; s++) sum[r][s] = 0.0f;
    for (int i = 0; i < k; i++) {
        float from_a[4], from_b[4];
        for (int j = 0; j < 4; j++) {
            from_a[j] = top + j < m ? a[(top + j) * k + i] : 0.0f;
            from_b[j] = left + j < n ? b[(left + j) * k + i] : 0.0f;
        }
        for (int r = 0; r < 4; r++)
            for (int s = 0; s < 4; s++) sum[r][s] += fabs(from_a[r] - from_b[s]);
    }
    for (int r = 0; r < 4; r++)
        for (int s = 0; s < 4; s++)
            if (top + r < m && left + s < n) c[(top + r) * n + left + s] = sum[r][s];
}
