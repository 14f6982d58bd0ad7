#version 430
layout(local_size_x = 32) in;
layout(std430, binding = 0) readonly buffer Positions { vec4 position[]; };  // w: mass
layout(std430, binding = 1) writeonly buffer Energies { float energy[]; };
uniform int n;
uniform float softening;

// expect: shared memory
void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i >= n) return;
    vec4 self = position[i];
    float sum = 0.0;
    for (int j = 0; j < n; j++) {
        vec4 other = position[j];
        vec3 d = other.xyz - self.xyz;
        if (j != i) sum += other.w * inversesqrt(dot(d, d) + softening * softening);
    }
    energy[i] = -0.5 * self.w * sum;
}
