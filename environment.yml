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
  # Python package
  - dlpack=1.3
  - patchelf=0.19
  - scikit-build-core=1.1
  - swig=4.3
  # Tests
  - gtest=1.17
  - ocl-icd=2.3
  - python=3.12
  - numpy=2
  - scipy=1.17
  - scikit-image=0.26
  - pillow=12
  - tifffile=2026.9
  - pytest=9
  - pandas=3
  - xarray=2026.9
  - distributed=2026.8
  - matplotlib-base=3
  # Lint
  - clang-format=22
  - clang-tools=22
  - clang-22
  - ruff=0.16
  - mypy=1.20
  # The itk package that users have, and oracles whose conda-forge builds conflict with the above
  - pip
  - pip:
      - opencv-python-headless==5.1.0.95
      - pynrrd==1.1.3
      - itk==5.4.7
      - ctk-cli==1.5
      - pydicom==3.0.2
