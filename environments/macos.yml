# For macOS: OpenCL on PoCL. Its OpenGL stops at 4.1, which has no compute shaders.
name: gpucourse
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pocl>=6
  - pyopencl
  # The launcher then runs `pip install -e .[test]`, which adds the rest.
