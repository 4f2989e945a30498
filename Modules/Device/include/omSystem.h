#ifndef omSystem_h
#define omSystem_h

#include "OpticalMetrologyExport.h"

#include <cstddef>
#include <memory>
#include <string>

namespace itk::om
{
/** Asks for huge pages, which makes the first write to a large block several times faster. */
OpticalMetrology_EXPORT void
PreferHugePages(void * memory, size_t bytes);

/** Frames come and go in every thread, and by default glibc's heap then grows with the series. With `recycle` their
 * memory is used again, which saves page faults that take longer than a GPU's work. Otherwise it goes back to the
 * system. */
OpticalMetrology_EXPORT void
PrepareHeapForFrames(bool recycle);

OpticalMetrology_EXPORT bool
ErrorsGoToTerminal();

/** Keeps other processes from locking the folder while the result lives. Null if one has it. */
OpticalMetrology_EXPORT std::shared_ptr<void>
                        LockFolder(const std::string & path);
                        } // namespace itk::om

#endif
