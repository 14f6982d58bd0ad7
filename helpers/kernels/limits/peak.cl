// As many multiply-adds as the device can do: CHAINS independent sums, and no loads.
#ifndef CHAINS
#define CHAINS 12  // enough to hide the latency of a multiply-add
#endif
#ifndef STEPS
#define STEPS 2048
#endif

__kernel void peak(__global float *out, float scale, float shift)
{
    float sum[CHAINS], total = 0.0f;
    #pragma unroll
    for (int j = 0; j < CHAINS; j++) sum[j] = get_local_id(0) + j;
    #pragma unroll 16
    for (int step = 0; step < STEPS; step++) {
        #pragma unroll
        for (int j = 0; j < CHAINS; j++) sum[j] = fma(sum[j], scale, shift);
    }
    #pragma unroll
    for (int j = 0; j < CHAINS; j++) total += sum[j];
    out[get_global_id(0)] = total;
}
