kernel void distances(global const float *a, global const float *b, global float *c,
                      const int m, const int n, const int k)
{
    int left = 4 * get_global_id(0), top = 4 * get_global_id(1);  // expect: pair each
    for (int row = top; row < min(top + 4, m); row++)
        for (int col = left; col < min(left + 4, n); col++) {
            float sum = 0.0f;
            for (int i = 0; i < k; i++) sum += fabs(a[row * k + i] - b[col * k + i]);
            c[row * n + col] = sum;
        }
}
