// c (m x n) = a (m x k) times b (k x n), with one work-item for each element of c.
// Every multiply-add costs two loads from global memory.

__kernel void matmul_naive(__global const float *a, __global const float *b,
                           __global float *c, int m, int n, int k)
{
    int col = get_global_id(0), row = get_global_id(1);
    if (row >= m || col >= n) return;

    float sum = 0.0f;
    for (int i = 0; i < k; i++) sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}
