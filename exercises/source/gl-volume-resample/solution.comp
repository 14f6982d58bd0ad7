#version 430
layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(binding = 0) uniform sampler3D scan;
layout(r32f, binding = 1) writeonly uniform image3D result;

void main() {
    ivec3 voxel = ivec3(gl_GlobalInvocationID), size = imageSize(result);
    if (any(greaterThanEqual(voxel, size))) return;
    vec3 at = (vec3(voxel) + 0.5) / vec3(size);
    imageStore(result, voxel, textureLod(scan, at, 0.0));
}
