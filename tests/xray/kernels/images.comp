#version 320 es
precision highp float;
precision highp image2D;
layout(local_size_x = 4, local_size_y = 4) in;
layout(binding = 0) uniform highp sampler2D picture;
layout(binding = 1) uniform highp sampler3D volume;
layout(binding = 0, rgba32f) readonly uniform image2D source;
layout(binding = 1, rgba8) writeonly uniform image2D bytes;
layout(binding = 2, r32ui) uniform highp uimage2D tally;
layout(binding = 3, rgba32f) writeonly uniform highp image3D cloud;
layout(std430, binding = 0) writeonly buffer Seen { vec4 seen[][7]; };

vec4 look(highp sampler2D from, vec2 uv) { return texture(from, uv); }

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = vec2(at) * 0.237 - 0.31;
    int i = at.y * 8 + at.x;
    seen[i][0] = look(picture, uv);
    seen[i][1] = textureGather(picture, uv, 1);
    seen[i][2] = texelFetch(picture, at % textureSize(picture, 0), 0);
    seen[i][3] = textureLod(volume, vec3(uv, uv.x * uv.y), 0.0);
    seen[i][4] = textureLodOffset(picture, uv, 0.0, ivec2(1, -1));
    seen[i][5] = vec4(imageLoad(source, at - 1).rgb, 0);
    seen[i][6] = vec4(imageSize(source), imageSize(cloud).z, textureSize(volume, 0).z);
    imageStore(bytes, at, vec4(uv, 0.25, 1));  // partly outside, which does nothing
    imageStore(cloud, ivec3(at / 2, (at.x & 1) + 2 * (at.y & 1)), vec4(at, uv));
    imageAtomicAdd(tally, at / 4, uint(i));
}
