#include "emulator/driver/options.hpp"

#include <algorithm>
#include <charconv>
#include <deque>
#include <functional>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace kassay::emulator {
namespace {

constexpr int device_architecture = 90;

/// Splits at the separators that no quote or backslash protects.
Words split(std::string_view text, std::string_view separators, bool keeps_quotes = false) {
  Words words(1);
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\' && i + 1 < text.size() && (!keeps_quotes || text[i + 1] == ',')) {
      words.back() += text[++i];
    } else if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote ^= c;
      if (keeps_quotes) words.back() += c;
    } else if (quote == 0 && separators.find(c) != std::string_view::npos) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return words;
}

/// A real toolkit's headers would hide the emulator's.
bool is_toolkits(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / "crt/host_defines.h");
}

enum class Form {
  flag,
  value,   ///< After `=` or in the next word.
  joined,  ///< Or straight after a name of one letter.
};

struct Option {
  std::string_view names;  ///< With a blank between them.
  Form form;
  std::function<void(const std::string& value)> action = [](const std::string&) {};
};

class Parser {
 public:
  explicit Parser(const Words& words) : words_(words.begin(), words.end()) {}

  Options parse() {
    const std::vector<Option> known = table();
    while (!words_.empty()) {
      word_ = next();
      if (word_.starts_with('@')) {
        read_options(word_.substr(1));
      } else if (!word_.starts_with('-')) {
        options_.inputs.push_back({word_});
      } else if (!apply(known, false) && !apply(known, true)) {
        unknown_.push_back(word_);
        pass_on(word_);
      }
    }
    if (!unknown_.empty() && !forwards_unknown_) {
      throw std::runtime_error("unknown option " + unknown_.front());
    }
    return options_;
  }

 private:
  std::string next() {
    if (words_.empty()) throw std::runtime_error(word_ + " needs a value");
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  bool apply(const std::vector<Option>& known, bool may_be_joined) {
    for (const auto& [names, form, action] : known) {
      for (const std::string& name : split(names, " ")) {
        if (word_ == name) {
          action(form == Form::flag ? "" : next());
        } else if (form != Form::flag && word_.starts_with(name + '=')) {
          action(word_.substr(name.size() + 1));
        } else if (may_be_joined && form == Form::joined && !name.starts_with("--") &&
                   word_.starts_with(name)) {
          action(word_.substr(name.size()));
        } else {
          continue;
        }
        return true;
      }
    }
    return false;
  }

  void read_options(const std::string& file) {
    constexpr int most_files = 100;
    if (++files_read_ > most_files) throw std::runtime_error(file + " seems to include itself");
    const Words words = split_words(read_file(file));
    words_.insert(words_.begin(), words.begin(), words.end());
  }

  [[noreturn]] void refuse(const std::string& option, const std::string& reason) {
    throw std::runtime_error(option + " is not supported: " + reason);
  }

  void pass_on(const std::string& word) {
    if (word.starts_with("-fsanitize=")) refuse(word, "the checks use the sanitizers' hooks");
    if (word == "-static") refuse(word, "the emulator is a shared library");
    if (word.starts_with("-Wl,")) return link_with(word);
    if (!word.starts_with("-I") || !is_toolkits(word.substr(2))) options_.host.push_back(word);
  }

  void link_with(const std::string& word) { options_.inputs.push_back({word, false}); }

  void add_architectures(const std::string& text) {
    for (const std::string& part : split(text, ",=[]")) {
      int number = 0;
      const std::size_t digits = std::min(part.find('_') + 1, part.size());
      std::from_chars(part.data() + digits, part.data() + part.size(), number);
      if (part == "native" || part.starts_with("all")) number = device_architecture;
      if (number != 0) options_.architectures.push_back(number);
    }
  }

  void set_compiler(const std::filesystem::path& path) {
    if (path.filename().string().find("clang") != std::string::npos) {
      refuse("-ccbin " + path.string(), "the emulator needs g++");
    }
    options_.compiler = std::filesystem::is_directory(path) ? path / "g++" : path;
  }

  std::vector<Option> table();

  std::deque<std::string> words_;
  std::string word_;
  Options options_;
  Words unknown_;
  bool forwards_unknown_ = false;
  int files_read_ = 0;
};

std::vector<Option> Parser::table() {
  using enum Form;
  Options& o = options_;
  const auto set = [](auto& field, auto to) { return [&field, to](auto&) { field = to; }; };
  const auto store = [](auto& field) { return [&field](auto& text) { field = text; }; };
  const auto add = [](Words& words, const char* word) {
    return [&words, word](auto&) { words.emplace_back(word); };
  };
  const auto each = [](const auto& action, std::string_view separators = ",") {
    return [=](const std::string& list) {
      for (const std::string& item : split(list, separators, separators == ",")) action(item);
    };
  };
  const auto prefixed = [](Words& words, const std::string& prefix) {
    return [&words, prefix](const std::string& item) { words.push_back(prefix + item); };
  };
  const auto include = [&o](const std::string& option) {
    return [&o, option](const std::string& quoted) {
      for (const std::string& folder : split(quoted, "")) {
        if (!is_toolkits(folder)) o.preprocessor.insert(o.preprocessor.end(), {option, folder});
      }
    };
  };
  const auto linked = [this](const std::string& prefix) {
    return [this, prefix](const std::string& item) { link_with(prefix + item); };
  };
  const auto list_dependencies = [&o](const char* option) {
    return [&o, option](auto&) {
      o.goal = Goal::preprocess;
      o.dependencies.emplace_back(option);
    };
  };
  const auto compile = [&o](auto&) {
    if (o.goal == Goal::program) o.goal = Goal::object;
  };
  return {
      {"-c --compile -dw --device-w", flag, compile},
      {"-dc --device-c", flag,
       [&o, compile](auto& none) { compile(none), o.is_relocatable = true; }},
      {"-dlink --device-link", flag, set(o.goal, Goal::device_link)},
      {"-lib --lib", flag, set(o.goal, Goal::archive)},
      {"-run --run", flag, set(o.goal, Goal::run)},
      {"-E --preprocess", flag, set(o.goal, Goal::preprocess)},
      {"-V --version", flag, set(o.goal, Goal::version)},
      {"-h --help", flag, set(o.goal, Goal::help)},
      {"-M --generate-dependencies", flag, list_dependencies("-M")},
      {"-MM --generate-nonsystem-dependencies", flag, list_dependencies("-MM")},
      {"-MD --generate-dependencies-with-compile", flag, add(o.dependencies, "-MD")},
      {"-MMD --generate-nonsystem-dependencies-with-compile", flag, add(o.dependencies, "-MMD")},
      {"-MP --generate-dependency-targets", flag, add(o.dependencies, "-MP")},
      {"-MT --dependency-target-name", value, prefixed(o.dependencies, "-MT")},
      {"-MF --dependency-output", value, store(o.dependency_file)},
      {"-o --output-file", joined, store(o.output)},
      {"-odir --output-directory", value, store(o.output_folder)},
      {"-x --x", value, store(o.language)},
      {"-std --std", value, store(o.standard)},
      {"-ccbin --compiler-bindir", value, [this](auto& path) { set_compiler(path); }},
      {"-optf --options-file", value, each([this](auto& file) { read_options(file); })},
      {"-D --define-macro", joined, each(prefixed(o.preprocessor, "-D"))},
      {"-U --undefine-macro", joined, each(prefixed(o.preprocessor, "-U"))},
      {"-I --include-path", joined, each(include("-I"))},
      {"-isystem --system-include", joined, each(include("-isystem"))},
      {"-include --pre-include", value, each(prefixed(o.preprocessor, "-include"))},
      {"-l --library", joined, each(linked("-l"))},
      {"-L --library-path", joined, each(linked("-L"))},
      {"-Xlinker --linker-options", value, each(linked("-Wl,"), ", ")},
      {"-Xcompiler --compiler-options", value, each([this](auto& word) { pass_on(word); }, ", ")},
      {"-shared --shared", flag, [this](auto&) { link_with("-shared"); }},
      {"-cudart --cudart", value, [&o](auto& kind) { o.links_runtime = kind != "none"; }},
      {"-O --optimize", joined, prefixed(o.host, "-O")},
      {"-g --debug", flag, add(o.host, "-g")},
      {"-pg --profile", flag, add(o.host, "-pg")},
      {"-ftemplate-depth --ftemplate-depth", value, prefixed(o.host, "-ftemplate-depth=")},
      {"-arch --gpu-architecture -code --gpu-code -gencode --generate-code", value,
       [this](auto& text) { add_architectures(text); }},
      {"-rdc --relocatable-device-code", value,
       [&o](auto& is) { o.is_relocatable = is == "true"; }},
      {"-extended-lambda --extended-lambda -expt-extended-lambda --expt-extended-lambda", flag,
       add(o.cuda_macros, "-D__CUDACC_EXTENDED_LAMBDA__")},
      {"-expt-relaxed-constexpr --expt-relaxed-constexpr", flag,
       add(o.cuda_macros, "-D__CUDACC_RELAXED_CONSTEXPR__")},
      {"-default-stream --default-stream", value,
       [&o](auto& kind) {
         if (kind == "per-thread")
           o.preprocessor.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
       }},
      {"-run-args --run-args", value, each(prefixed(o.run_arguments, ""))},
      {"-v --verbose", flag, set(o.is_verbose, true)},
      {"-dryrun --dryrun", flag, [&o](auto&) { o.is_verbose = o.is_dry_run = true; }},
      {"-forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
       "-forward-unknown-to-host-linker --forward-unknown-to-host-linker -forward-unknown-opts "
       "--forward-unknown-opts",
       flag, set(forwards_unknown_, true)},

      // For cmake/Emulator.cmake. Unlike -D, the first splits nothing at commas.
      {"--kassay-define", value, prefixed(o.preprocessor, "-D")},
      {"--kassay-coverage", flag, set(o.notes_coverage, true)},
      {"--kassay-launcher", value, store(o.launcher)},
      {"--kassay-device-options", value, each(prefixed(o.device, ""))},

      {"-ptx --ptx -cubin --cubin -fatbin --fatbin -cuda --cuda -optix-ir --optix-ir -ltoir "
       "--ltoir",
       flag, [this](auto&) { refuse(word_, "the emulator makes no code for a GPU"); }},

      // These tune a GPU's code, or nvcc's messages and files.
      {"-link --link -G --device-debug -lineinfo --generate-line-info -use_fast_math "
       "--use_fast_math -m64 --m64 -w --disable-warnings -dlto --dlink-time-opt -lto --lto "
       "-gen-opt-lto --gen-opt-lto -keep --keep -save-temps --save-temps -objtemp "
       "--objdir-as-tempdir -allow-unsupported-compiler --allow-unsupported-compiler -nodlink "
       "--no-device-link -extra-device-vectorization --extra-device-vectorization -restrict "
       "--restrict -src-in-ptx --source-in-ptx -res-usage --resource-usage -ewp "
       "--extensible-whole-program -no-compress --no-compress -keep-device-functions "
       "--keep-device-functions -noeh --no-exceptions -noprof --dont-use-profile -use-local-env "
       "--use-local-env -nohdinitlist --no-host-device-initializer-list -nohdmoveforward "
       "--no-host-device-move-forward -err-no --display-error-number -no-err-no "
       "--no-display-error-number -jobserver --jobserver -Wreorder --Wreorder "
       "-Wdefault-stream-launch --Wdefault-stream-launch -Wmissing-launch-bounds "
       "--Wmissing-launch-bounds -Wext-lambda-captures-this --Wext-lambda-captures-this "
       "-Wno-deprecated-declarations --Wno-deprecated-declarations -Wno-deprecated-gpu-targets "
       "--Wno-deprecated-gpu-targets",
       flag},
      {"-Xptxas --ptxas-options -Xnvlink --nvlink-options -Xcudafe -Xfatbin -Xcicc -Xarchive "
       "--archive-options -Werror --Werror -maxrregcount --maxrregcount -ftz --ftz -prec-div "
       "--prec-div -prec-sqrt --prec-sqrt -fmad --fmad -m --machine -threads -split-compile "
       "--split-compile -split-compile-extended --split-compile-extended -keep-dir --keep-dir "
       "-time --time -dopt --dopt -Ofc --Ofast-compile -opt-info --optimization-info -cudadevrt "
       "--cudadevrt -ldir --libdevice-directory -target-dir --target-directory -arbin "
       "--archiver-binary -diag-error --diag-error -diag-suppress --diag-suppress -diag-warn "
       "--diag-warn -brief-diag --brief-diagnostics -compress-mode --compress-mode -jtd "
       "--jump-table-density -frandom-seed --frandom-seed -ftemplate-backtrace-limit "
       "--ftemplate-backtrace-limit -static-global-template-stub --static-global-template-stub "
       "-device-entity-has-hidden-visibility --device-entity-has-hidden-visibility "
       "-device-stack-protector --device-stack-protector",
       value},
      {"-t --threads", joined},
  };
}

}  // namespace

int Options::architecture() const {
  int newest = 0;
  for (const int each : architectures) {
    if (each <= device_architecture) newest = std::max(newest, each);
  }
  return newest != 0 ? newest : device_architecture;
}

Words split_words(std::string_view text) { return split(text, " \t\r\n"); }

Options parse_options(const Words& words) { return Parser(words).parse(); }

}  // namespace kassay::emulator
