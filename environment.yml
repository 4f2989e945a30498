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
  - numpy=2
  - scipy=1.17
  - scikit-image=0.26
  - pillow=12
  - pytest=9
  # Lint
  - clang-format=21
  - clang-tools=21
  - clang-21
  - ruff=0.16
  - mypy=1.20
  # More of the tests' oracles, whose conda-forge builds conflict with the above
  - pip
  - pip:
      - opencv-python-headless==5.1.0.95
      - pynrrd==1.1.3
