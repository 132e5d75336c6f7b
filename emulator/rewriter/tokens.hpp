// Preprocessed C++ as tokens that can be edited without moving anything to another line.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kassay::emulator {

struct SourceFile {
  std::string name;
  bool is_system = false;

  /// Its absolute path, as a string literal.
  std::string path_literal() const;
};

struct Token {
  std::string_view space;  ///< What precedes it: blanks, newlines, line markers and pragmas.
  std::string_view text;   ///< A word, a literal, `::`, `->`, or one other character.
  std::string output;      ///< What is written in its place.
  const SourceFile* file;
  int line;

  bool is_word() const;
};

bool is_any(const Token& token, std::initializer_list<std::string_view> texts);

std::string concat(std::initializer_list<std::string_view> parts);

class Tokens {
 public:
  /// `source` must outlive this.
  explicit Tokens(std::string_view source);

  std::size_t size() const { return tokens_.size(); }
  /// Throws if a search has run off either end of the file.
  Token& operator[](std::size_t i);

  /// Whether `character` stands three times at `i`, with nothing between.
  bool is_triple(std::size_t i, char character) const;
  /// The partner of the bracket at `i`, in whichever direction it lies. `<` and `>` count too.
  std::size_t partner(std::size_t i);
  /// The token after `i`, or after its partner if it is `(`, `[` or `{`.
  std::size_t skip(std::size_t i);
  /// Removes the tokens from `first` to `last`, and returns them as one line.
  std::string cut(std::size_t first, std::size_t last);

  /// The first token of the declaration or statement that holds `i`.
  std::size_t declaration_start(std::size_t i);
  /// Whether one of these words stands among the specifiers of the declaration that holds `i`.
  bool is_declared(std::size_t i, std::initializer_list<std::string_view> words);

  /// By the quoted names in the line markers.
  const std::map<std::string_view, SourceFile>& files() const { return files_; }
  /// Such as "k.cu:12".
  std::string location(std::size_t i) const;
  std::string output() const;

 private:
  std::size_t offset_of(std::size_t i) const { return tokens_[i].text.data() - source_.data(); }

  void follow_markers(std::string_view space, const SourceFile*& file, int& line);

  std::string_view source_;
  std::map<std::string_view, SourceFile> files_;
  std::vector<Token> tokens_;
};

}  // namespace kassay::emulator
