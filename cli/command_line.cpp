#include "cli/command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include "harness/core/build_info.hpp"
#include "harness/support/errors.hpp"
#include "harness/support/files.hpp"
#include "harness/support/text.hpp"
#include "simulation/ranks/ranks.hpp"

namespace kassay::cli {
namespace {

/// CLI11 would read 010 as octal.
std::string decimal(std::string text) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string::npos)
    throw CLI::ValidationError(text + " is not valid; expected a whole number, in digits alone");
  return text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
}

/// The shell leaves a ~ alone in quotes, and after the = of an option.
std::string with_home(std::string path) {
  if (path != "~" && !path.starts_with("~/")) return path;
  const char* const home = std::getenv("HOME");
  if (home == nullptr) throw CLI::ValidationError(path + " starts with ~, but HOME is not set");
  return path.replace(0, 1, home);
}

CLI::Option* as_path(CLI::Option* option) {
  // An empty one, as from a variable that is not set, would count as none.
  const auto check = [](const std::string& text) { return text.empty() ? "it is empty" : ""; };
  return option->transform(with_home)->check(check)->type_name("PATH");
}

void parse_words(CLI::App& app, std::span<const std::string> words) try {
  app.get_formatter()->column_width(28);
  app.parse(std::vector(words.rbegin(), words.rend()));
} catch (const CLI::ParseError& error) {
  if (error.get_exit_code() != 0)
    throw InputError(error.what() + std::string("; --help shows the usage"));
  app.exit(error);
  throw Answered();
}

}  // namespace

void answer_without_command(const std::vector<Command>& commands,
                            const std::vector<std::string>& words) {
  CLI::App app("Proves GPU kernels right, then measures how fast they are.", "kassay");
  app.set_version_flag("--version", std::string(build_info.version));
  app.footer("`kassay COMMAND --help` shows a command's options, with an example.");
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.is_listed) app.add_subcommand(names.emplace_back(command.name), command.summary);
  }
  if (words.size() > 1 && !words[1].starts_with('-')) {
    throw InputError(fmt::format("'{}' is not a subcommand{}; --help lists them", words[1],
                                 suggestion(words[1], names)));
  }
  parse_words(app, std::span(words).subspan(1));
  throw InputError("a subcommand is required; --help lists them");
}

/// CLI11 is slow to compile, so no other file includes it.
struct CommandLine::Parser : CLI::App {
  using App::App;
  CLI::Option* last() { return get_options().back(); }
};

CommandLine::CommandLine(const Command& command, std::vector<std::string> words)
    : command_(command),
      words_(std::move(words)),
      parser_(std::make_unique<Parser>(command.summary, "kassay " + command.name)) {
  parser_->footer("Example:\n  kassay " + command.example);
}

CommandLine::~CommandLine() = default;

CommandLine& CommandLine::flag(const std::string& name, bool& value, const std::string& help) {
  parser_->add_flag(name, value, help);
  return *this;
}

CommandLine& CommandLine::text(const std::string& name, std::string& value,
                               const std::string& help) {
  parser_->add_option(name, value, help);
  return *this;
}

CommandLine& CommandLine::texts(const std::string& name, std::vector<std::string>& values,
                                const std::string& help) {
  parser_->add_option(name, values, help);
  return *this;
}

CommandLine& CommandLine::each(const std::string& name,
                               const std::function<void(const std::string&)>& take,
                               const std::string& help) {
  const auto take_all = [take](const std::vector<std::string>& all) {
    std::ranges::for_each(all, take);
  };
  parser_->add_option_function<std::vector<std::string>>(name, take_all, help)
      ->allow_extra_args(false);
  return *this;
}

CommandLine& CommandLine::choice(const std::string& name, const std::vector<std::string>& choices,
                                 const std::function<void(const std::string&)>& take,
                                 const std::string& help) {
  parser_->add_option_function<std::string>(name, take, help)->check(CLI::IsMember(choices));
  return *this;
}

template <class Number>
CommandLine& CommandLine::ranged(const std::string& name, const std::function<void(Number)>& take,
                                 Number least, Number most, const std::string& help) {
  // Unlike CLI::Range, this refuses NaN.
  const auto check = [=](const std::string& text) {
    const double given = std::strtod(text.c_str(), nullptr);
    if (given >= static_cast<double>(least) && given <= static_cast<double>(most))
      return std::string();
    return fmt::format("{} is not from {} to {}", text, least, most);
  };
  CLI::Option* const option = parser_->add_option_function<Number>(name, take, help)->check(check);
  if (std::is_integral_v<Number>) option->transform(decimal);
  return *this;
}

template CommandLine& CommandLine::ranged(const std::string&, const std::function<void(int)>&, int,
                                          int, const std::string&);
template CommandLine& CommandLine::ranged(const std::string&,
                                          const std::function<void(std::int64_t)>&, std::int64_t,
                                          std::int64_t, const std::string&);
template CommandLine& CommandLine::ranged(const std::string&,
                                          const std::function<void(std::uint64_t)>&, std::uint64_t,
                                          std::uint64_t, const std::string&);
template CommandLine& CommandLine::ranged(const std::string&, const std::function<void(double)>&,
                                          double, double, const std::string&);

CommandLine& CommandLine::path(const std::string& name, std::string& value,
                               const std::string& help) {
  as_path(parser_->add_option(name, value, help));
  return *this;
}

CommandLine& CommandLine::paths(const std::string& name, std::vector<std::string>& values,
                                const std::string& help) {
  as_path(parser_->add_option(name, values, help));
  return *this;
}

CommandLine& CommandLine::input(const std::string& name, std::string& value,
                                const std::string& help) {
  file_listers_.emplace_back([this, &value] { files_.inputs.emplace_back(value); });
  return path(name, value, help);
}

CommandLine& CommandLine::inputs(const std::string& name, std::vector<std::string>& values,
                                 Paths (*files_in)(const std::vector<std::string>&),
                                 const std::string& help) {
  file_listers_.emplace_back([this, &values, files_in] {
    std::ranges::copy(files_in(values), std::back_inserter(files_.inputs));
  });
  return paths(name, values, help);
}

CommandLine& CommandLine::output(const std::string& name, std::string& value,
                                 const std::string& help) {
  file_listers_.emplace_back([this, &value] {
    if (!value.empty()) files_.outputs.emplace_back(value);
  });
  return path(name, value, help);
}

CommandLine& CommandLine::required() {
  parser_->last()->required();
  return *this;
}

CommandLine& CommandLine::needs(const std::string& other) {
  parser_->last()->needs(other);
  return *this;
}

void CommandLine::parse() {
  parse_words(*parser_, std::span(words_).subspan(2));
  if (ranks::world().size > 1 && !command_.runs_on_ranks) {
    throw InputError(command_.name +
                     " runs as one process: on several ranks, each would write the same files");
  }
  for (const auto& add_files : file_listers_) add_files();
  if (ranks::world().rank == 0) require_safe_outputs(files_);
}

bool CommandLine::was_given(const std::string& name) const { return parser_->count(name) > 0; }

void CommandLine::print(const std::string& text) const {
  print_text(std::ranges::count(files_.outputs, "-") > 0 ? stderr : stdout, text);
}

}  // namespace kassay::cli
