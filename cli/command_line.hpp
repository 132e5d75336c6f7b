// Declares and parses the options of a command.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>

#include "cli/command_files.hpp"

namespace kassay::cli {

class CommandLine;

struct Command {
  std::string name, summary;
  /// The words after "kassay".
  std::string example;
  int (*run)(CommandLine&);
  bool runs_on_ranks = false, is_listed = true;
};

/// Thrown once --help or --version has been answered.
struct Answered : std::exception {};

/// Throws Answered, or InputError.
[[noreturn]] void answer_without_command(const std::vector<Command>& commands,
                                         const std::vector<std::string>& words);

/// Options store into variables, which must live until `parse`. A name with no dashes is that of a
/// positional argument.
class CommandLine {
 public:
  /// `words` starts with the program and the command.
  CommandLine(const Command& command, std::vector<std::string> words);
  ~CommandLine();

  CommandLine& flag(const std::string& name, bool& value, const std::string& help);
  CommandLine& text(const std::string& name, std::string& value, const std::string& help);
  CommandLine& texts(const std::string& name, std::vector<std::string>& values,
                     const std::string& help);
  /// One that can be given several times.
  CommandLine& each(const std::string& name, const std::function<void(const std::string&)>& take,
                    const std::string& help);
  CommandLine& choice(const std::string& name, const std::vector<std::string>& choices,
                      const std::function<void(const std::string&)>& take, const std::string& help);
  CommandLine& choice(const std::string& name, const std::vector<std::string>& choices,
                      std::string& value, const std::string& help) {
    return choice(name, choices, [&value](const std::string& chosen) { value = chosen; }, help);
  }

  template <class Value, class Number>
  CommandLine& number(const std::string& name, Value& value, Number least, Number most,
                      const std::string& help) {
    return ranged<Number>(name, [&value](Number given) { value = given; }, least, most, help);
  }

  /// A path that is neither one of `files.inputs` nor of `files.outputs`.
  CommandLine& path(const std::string& name, std::string& value, const std::string& help);
  CommandLine& paths(const std::string& name, std::vector<std::string>& values,
                     const std::string& help);
  CommandLine& input(const std::string& name, std::string& value, const std::string& help);
  /// `files_in` gives the files that the paths stand for, since some may be folders.
  CommandLine& inputs(const std::string& name, std::vector<std::string>& values,
                      Paths (*files_in)(const std::vector<std::string>&), const std::string& help);
  CommandLine& output(const std::string& name, std::string& value, const std::string& help);
  CommandLine& json(std::string& value) {
    return output("--json", value, "Write JSON to this file, or - for standard output");
  }

  // These two are about the option that was declared last.
  CommandLine& required();
  CommandLine& needs(const std::string& other);

  /// Throws Answered, or InputError, which includes an output that would destroy another file.
  void parse();

  bool was_given(const std::string& name) const;
  const CommandFiles& files() const { return files_; }
  /// As it was typed.
  const std::string& program() const { return words_.front(); }

  /// Prints text for people: on standard output, unless a result is to go there.
  void print(const std::string& text) const;

 private:
  struct Parser;

  template <class Number>
  CommandLine& ranged(const std::string& name, const std::function<void(Number)>& take,
                      Number least, Number most, const std::string& help);

  const Command& command_;
  std::vector<std::string> words_;
  std::unique_ptr<Parser> parser_;
  /// Each adds an option's files, once it has been parsed.
  std::vector<std::function<void()>> file_listers_;
  CommandFiles files_;
};

}  // namespace kassay::cli
