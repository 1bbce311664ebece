// What a rank knows of the clusters that leave its block.
#pragma once

#include <span>
#include <vector>

#include "sampler/cluster/forest.hpp"

namespace leapfield {

/// A local tree with a bond to another rank.
struct Piece {
  Node root;
  Node leader;  ///< the number of a piece, this or an earlier one, known to be in the same cluster
  /// Twice the lowest global site of the cluster, plus that site's coin; negative for the ghost's cluster.
  Index label;
};

/// Pieces that hear of the same label are in one cluster, and from then on share what they hear. So a cluster
/// that winds back and forth between ranks does not take an exchange for each crossing.
class Pieces {
 public:
  void clear() { pieces_.clear(); }
  /// Returns the piece's number.
  Node add(Node root, Index label);
  /// Call it after the last `add`, with the number of bonds to other ranks.
  void start_listening(Index links);

  /// `piece` is in the cluster that has had this label.
  void hear(Node piece, Index label);
  /// Needed only if they can come back, which takes a second exchange.
  void hear_own_labels();
  /// Gives every piece the lowest label known for its cluster.
  void settle();

  std::span<const Piece> all() const { return pieces_; }

 private:
  struct Heard {
    Index label = 0;
    Node by = -1;
  };

  Node leader_of(Node piece);
  void forget();

  std::vector<Piece> pieces_;
  std::vector<Heard>
      heard_;  ///< a hash table with room for the first exchange; to forget later ones only costs time
  Index room_ = 0;
};

}  // namespace leapfield
