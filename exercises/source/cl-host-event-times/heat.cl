kernel void heat(global float *x)
{
    int i = get_global_id(0);
    for (int k = 0; k < 20; k++)
        x[i] = 0.5f * x[i] + 1.0f;
}
