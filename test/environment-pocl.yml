# The OpenCL device that the tests run on. PoCL and ITK need different versions of hwloc, so PoCL has an
# environment of its own.
name: opticalmetrology-pocl
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pocl-cpu=7.1
