"""The implementation of OpticalMetrology's part of the itk namespace. Use it through `import itk`."""
