# For Windows, where OpenGL comes from the graphics card's driver. See docs/install.md.
name: gpucourse
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - intel-opencl-rt
  - pyopencl
  - moderngl
  # Then run `pip install -e .`, which adds the rest.
