#version 430
layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(r32f, binding = 0) writeonly uniform image3D volume;
uniform float ring, tube;

void main() {
    ivec3 voxel = ivec3(gl_GlobalInvocationID), size = imageSize(volume);
    if (any(greaterThanEqual(voxel, size))) return;
    vec3 p = 2.0 * (vec3(voxel) + 0.5) / vec3(size) - 1.0;
    vec2 from_circle = vec2(length(p.xy) - ring, p.z);
    imageStore(volume, voxel, vec4(tube - length(from_circle)));
}
