# The course's environment on Linux x86-64. `./course` builds it, and rebuilds it when this file changes.
name: gpucourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - setuptools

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
  - jupyterlab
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

  # ./course test
  - pytest
  - pytest-xdist
  - nbval
  - hypothesis
  - ruff
  - mypy

  - pip:
      - playwright
      - pcpp
      - jupyterlab-deck
