# The CPU peers. For the GPU's, set BENCH_PYTHON to a Python with PyTorch, SciPy, Pillow and our wheel.
name: opticalmetrology-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy=2
  - scipy=1.18
  - scikit-image=0.26
  - time
  - libgl
  - libglib
  - pip
  - pip:
      - opencv-python==5.1.0.95
      - pyholoscope==1.1.3
      - pyvale==2026.10.2
      - al-dic==1.0.3
      - al-dvc==1.2.1
      - spam==0.9.1.1
      - itk==5.4.8
