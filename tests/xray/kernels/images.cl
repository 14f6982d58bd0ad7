constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void sample(read_only image2d_t picture, read_only image2d_t bytes, read_only image3d_t volume,
                   sampler_t chosen, write_only image2d_t out, global float4 *seen)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float2 uv = convert_float2(at) * 0.237f - 0.31f;
    seen += 4 * (at.y * get_global_size(0) + at.x);
    seen[0] = read_imagef(picture, chosen, uv);
    seen[1] = read_imagef(picture, border, at - 1) + read_imagef(bytes, at % get_image_dim(bytes));
    seen[2] = read_imagef(volume, chosen, (float4)(uv, uv.x * uv.y, 0));
    seen[3] = (float4)(get_image_width(picture), get_image_height(picture), get_image_depth(volume), 0);
    write_imagef(out, at, (float4)(uv, 0.25f, 1));
}
