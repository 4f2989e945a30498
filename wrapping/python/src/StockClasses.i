// Classes that the itk package wraps, under the names in its SWIG type table.
%module(package="itk") ITKCommonBasePython
class itkLightObject {};
class itkObject : public itkLightObject {};
class itkProcessObject : public itkObject {};
