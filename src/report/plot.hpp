// Figures as gnuplot scripts that hold their own data.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace leapfield {

/// All its text goes into a script, so none of it may come from the user.
class Plot {
 public:
  /// `name` suits a file. Labels may use gnuplot's ^{} and _{}.
  Plot(std::string name, std::string caption, std::string_view x_label, std::string_view y_label);

  /// A line of gnuplot, such as "set logscale y".
  void command(std::string_view line);
  /// Draws columns of one length in a `style` such as "with lines lt 1". Rows whose first two values are
  /// unknown are dropped, and an unknown error is not drawn.
  void add(const std::vector<std::vector<double>>& columns, std::string_view style,
           std::string_view label = "");
  void mark_x(double x, std::string_view label);

  const std::string& name() const { return name_; }
  const std::string& caption() const { return caption_; }
  bool is_empty() const { return curves_.empty(); }
  /// Prints SVG.
  std::string script() const;

 private:
  std::string name_;
  std::string caption_;
  std::string settings_;
  std::string data_;
  std::vector<std::string> curves_;
};

/// Runs gnuplot once, and returns each plot's SVG document. Throws if gnuplot is missing or fails.
std::vector<std::string> draw(std::span<const Plot* const> plots);

}  // namespace leapfield
