// Joining the clusters that cross from rank to rank.
#pragma once

#include <vector>

#include "lattice/geometry.hpp"
#include "sampler/cluster/pieces.hpp"

namespace leapfield {

/// Neighbouring ranks tell each other of lower labels along the bonds between them, until there are none.
/// A rank knows only the clusters that touch its own faces.
class Border {
 public:
  explicit Border(const Geometry& geometry);

  /// Gives the root of each piece the coin of its whole cluster. The forest is left as it was. Collective.
  void join(const Bonds& bonds, Forest& forest, std::uint8_t* coins);

  /// The exchanges of labels that the last `join` took.
  int exchanges() const { return exchanges_; }
  std::span<const Piece> pieces() const { return pieces_.all(); }

 private:
  struct News {
    Index link;
    Index label;
  };
  /// The bonds through one face, in the order that the rank beyond it has them too.
  struct Face {
    int axis;
    int direction;
    std::vector<Node> links;    ///< for each bond, first its site, then that site's root, then its piece
    std::vector<Index> agreed;  ///< for each bond, the lowest label that has passed along it
    std::vector<News> sent;
    std::vector<News> received;
  };

  void find_links(const Bonds& bonds);
  void find_pieces(Forest& forest, const std::uint8_t* coins);
  bool gather_news();
  void exchange_news();

  const Geometry* geometry_;
  std::vector<Face> faces_;  ///< back and forth for each cut axis
  Pieces pieces_;
  int exchanges_ = 0;
};

}  // namespace leapfield
