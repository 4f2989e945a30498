# The CPU peers. For the GPU's, set BENCH_PYTHON to a Python with PyTorch, SciPy and Pillow.
name: opticalmetrology-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - scipy==1.17.1
      - pyholoscope==1.1.3
