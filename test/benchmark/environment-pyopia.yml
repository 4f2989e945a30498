# PyOPIA's pins conflict with the other peers'.
name: opticalmetrology-pyopia
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - pyopia==2.19.0
