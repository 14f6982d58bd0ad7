# The all-open-source set-up for Linux, and the default on Arm, which Intel's runtime does not
# support. OpenGL is the system's: conda-forge's Mesa and PoCL do not solve together, and left to
# itself the solver would take PoCL 1.3.
name: gpucourse
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pocl>=6
  - ocl-icd-system
  - pyopencl
  # The launcher then runs `pip install -e .[test]`, which adds the rest.
