kernel void mandelbrot(global int *counts, const int width, const int height,
                       const float x0, const float y0, const float step, const int max_iter)
{
    // Your code here.
}
