#ifndef Page_h
#define Page_h

#include "Text.h"

#include <ostream>
#include <string>
#include <vector>

namespace itk::om
{
/** One self-contained HTML page. All strings but the figures are text. */
class Page
{
public:
  Page(std::ostream & out, const std::string & title);

  void
  AddHeading(const std::string & text);

  void
  AddParagraph(const std::string & text);

  /** The first row has the columns' names. */
  void
  AddTable(const std::vector<std::vector<std::string>> & rows);

  void
  AddFigure(const std::string & svg, const std::string & caption);

  /** Ends the page with the lines `name = value`. */
  void
  Finish(const std::string & settings);

private:
  std::ostream & m_Out;
};
} // namespace itk::om

#endif
