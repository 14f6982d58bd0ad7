"""The functions and names that OpenCL C and GLSL provide."""
