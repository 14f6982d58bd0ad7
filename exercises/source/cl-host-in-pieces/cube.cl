kernel void cube(global float *x)
{
    int i = get_global_id(0);
    x[i] = x[i] * x[i] * x[i];
}
