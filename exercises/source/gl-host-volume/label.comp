#version 430
layout(local_size_x = 8, local_size_y = 4, local_size_z = 2) in;
layout(r32f, binding = 2) writeonly uniform image3D volume;

void main() {
    ivec3 voxel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(voxel, imageSize(volume)))) return;
    imageStore(volume, voxel, vec4(float(voxel.x + 100 * voxel.y + 10000 * voxel.z)));
}
