#ifndef Backends_h
#define Backends_h

#include "omDevice.h"

namespace itk::om
{
using Devices = std::vector<std::unique_ptr<Device>>;

// Each returns at least one device, or throws an exception that names what is missing.
Devices
FindHostDevices();
Devices
FindCudaDevices();
Devices
FindOpenCLDevices();
} // namespace itk::om

#endif
