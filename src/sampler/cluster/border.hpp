// Joining the clusters that cross from rank to rank.
#pragma once

#include <vector>

#include "lattice/geometry.hpp"
#include "sampler/cluster/forest.hpp"

namespace leapfield {

/// Neighbouring ranks tell each other of lower labels along the bonds between them, until there are none.
/// A rank knows only the clusters that touch its own faces.
class Border {
 public:
  /// A local tree with a bond to another rank.
  struct Piece {
    Node root;
    /// Twice the lowest global site of the whole cluster, plus that site's coin; negative for the ghost's.
    Index label;
  };

  explicit Border(const Geometry& geometry);

  /// Gives the root of each piece the coin of its whole cluster. The forest is left as it was. Collective.
  void join(const Bonds& bonds, Forest& forest, std::uint8_t* coins);

  std::span<const Piece> pieces() const { return pieces_; }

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
  std::vector<Piece> pieces_;
};

}  // namespace leapfield
