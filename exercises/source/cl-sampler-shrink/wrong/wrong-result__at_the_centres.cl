constant sampler_t BLEND =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void shrink(read_only image2d_t in, write_only image2d_t out)
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (any(p >= get_image_dim(out))) return;
    float4 sum = 0.0f;
    for (int dy = 1; dy < 4; dy += 2)
        for (int dx = 1; dx < 4; dx += 2)
            sum += read_imagef(in, BLEND, convert_float2(4 * p + (int2)(dx, dy)) + 0.5f);
    write_imagef(out, p, sum / 4.0f);
}
