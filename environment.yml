name: opticalmetrology
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - gcc_linux-64=14
  - gxx_linux-64=14
  - cmake=4.4
  - ninja=1.13
  - libitk-devel=5.4.7
  - libhwy=1.3
  - cli11=2.6
  - opencl-headers=2025.06.13
  # Tests
  - gtest=1.17
  - ocl-icd=2.3
  - python=3.12
  - numpy=1.26
  - scipy=1.17
  - pillow=12
  - pynrrd=1.1
  - pytest=9
  # Lint
  - clang-format=21
  - clang-tools=21
  - ruff=0.16
  - mypy=1.20
