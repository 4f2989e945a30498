name: opticalmetrology
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - gcc_linux-64=16
  - gxx_linux-64=16
  - cmake=4.4
  - ninja=1.13
  - libitk-devel=5.4.7
  - libhwy=1.4
  - cli11=2.7
  - opencl-headers=2025.06.13
  # Python package
  - dlpack=1.3
  - patchelf=0.19
  - swig=4.3 # later ones cannot share the itk package's type table
  - python=3.14
  # Tests
  - gtest=1.18
  - ocl-icd=2.3
  # Lint
  - clang-format=22
  - clang-tools=22
  - clang-22
  - pip
  - pip:
      # Python package
      - itk==5.4.8
      - numpy==2.6.*
      - scikit-build-core==1.2.*
      # Tests
      - ctk-cli==1.5
      - distributed==2027.1.*
      - matplotlib==3.11.*
      - opencv-python-headless==5.1.0.95
      - pandas==3.1.*
      - pillow==13.1.*
      - pydicom==3.0.2
      - pynrrd==1.1.4
      - pytest==9.2.*
      - scikit-image==0.26.*
      - scipy==1.18.*
      - tifffile==2027.1.*
      - xarray==2026.12.*
      # Lint
      - mypy==2.5.*
      - ruff==0.17.*
