#ifndef SlicerXml_h
#define SlicerXml_h

#include "CommandLine.h"

namespace itk::om
{
/** A hidden flag that is on in the description, so that only Slicer and its like get progress on standard output. */
constexpr const char * xmlProgressFlag = "xml_progress";

/** The description of a command-line module, with the options' present values as defaults. */
void
WriteSlicerXml(const Application & application, std::ostream & out);
} // namespace itk::om

#endif
