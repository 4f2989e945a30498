#ifndef omSystem_h
#define omSystem_h

#include "OpticalMetrologyExport.h"

#include <cstddef>

namespace itk::om
{
/** Asks for huge pages, which makes the first write to a large block several times faster. */
OpticalMetrology_EXPORT void
PreferHugePages(void * memory, size_t bytes);

OpticalMetrology_EXPORT bool
ErrorsGoToTerminal();
} // namespace itk::om

#endif
