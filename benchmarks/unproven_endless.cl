// `state` stays odd, and takes 2^62 rounds to repeat. Each round also touches memory.
kernel void mandelbrot(global int *counts, const int width, const int height, const float x0,
                       const float y0, const float step, const int max_iter) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    counts[y * width + x] = 0;
    for (ulong state = 2 * x + 1; state != 0; state = state * 6364136223846793005UL + 2)
        counts[y * width + x] ^= (int)(10 * sin((float)(state >> 50)));
}
