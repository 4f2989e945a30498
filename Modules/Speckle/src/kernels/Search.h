// The program that prepares frames and searches them.
// clang-format off
#include "kernels/Groups.h"
#include "kernels/Frames.h"
#include "kernels/Cut.h"
#include "kernels/Templates.h"
#include "kernels/Exhaustive.h"
#include "kernels/Probes.h"
// clang-format on
