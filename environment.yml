# The course's environment on Linux x86-64. `./course` builds it, and rebuilds it when this file changes.
name: gpucourse
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip

  # Drivers for machines without a GPU. ocl-icd-system lets the loader see the machine's own too.
  - intel-opencl-rt
  - ocl-icd-system
  - mesa-llvmpipe>=25.1
  - libegl
  - libgl

  # Lessons
  - pyopencl
  - moderngl
  - numpy
  - matplotlib-base
  - pillow
  - mpmath
  - jupyterlab>=4.5,<5
  - ipykernel>=7.4,<8
  - ipywidgets
  - anywidget

  # X-ray, checker and command line
  - lark
  - typer
  - rich
  - filelock
  - psutil
  - charset-normalizer
  - threadpoolctl

  # A class's server
  - jupyterhub>=5.4,<6

  # ./course test
  - pytest
  - nbval
  - hypothesis
  - ruff=0.16
  - mypy=1.20

  # The launcher then runs `pip install -e .[test]`, which adds what conda-forge lacks.
