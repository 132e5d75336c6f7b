// One table, for a terminal, Markdown or CSV.
#pragma once

#include <string>
#include <vector>

namespace kassay {

class Table {
 public:
  enum Kind { words, figures };

  struct Column {
    std::string title;
    /// Figures are aligned on the right.
    Kind kind = words;
  };

  explicit Table(std::vector<Column> columns) : columns_(std::move(columns)) {}

  /// Cells that are left out are empty.
  void add(std::vector<std::string> cells);
  bool empty() const { return rows_.empty(); }

  /// Fits a terminal: a column with no cell is left out, and a cell that is too wide gets a line of
  /// its own. There is no heading if no column has a title.
  std::string text(std::size_t indent = 0) const;
  /// The cells are taken to be Markdown.
  std::string markdown() const;
  /// Words are quoted, and kept from being taken for formulas.
  std::string csv() const;

 private:
  std::vector<std::string> titles() const;
  std::vector<std::size_t> widths_within(std::size_t room) const;

  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace kassay
