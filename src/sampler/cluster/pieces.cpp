#include "sampler/cluster/pieces.hpp"

namespace leapfield {

Node Pieces::add(Node root, Index label) {
  const auto number = static_cast<Node>(pieces_.size());
  pieces_.push_back({root, number, label});
  return number;
}

void Pieces::start_listening(Index links) {
  heard_.resize(std::bit_ceil(2 * (links + pieces_.size() + 1)));
  forget();
}

void Pieces::hear_own_labels() {
  for (Node piece = 0; piece < std::ssize(pieces_); ++piece) hear(piece, pieces_[piece].label);
}

void Pieces::forget() {
  std::ranges::fill(heard_, Heard{});
  room_ = std::ssize(heard_) * 3 / 4;
}

Node Pieces::leader_of(Node piece) {
  while (pieces_[piece].leader != piece)
    piece = pieces_[piece].leader = pieces_[pieces_[piece].leader].leader;
  return piece;
}

void Pieces::hear(Node piece, Index label) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  std::size_t slot = label * kGoldenRatio >> (64 - std::countr_zero(heard_.size()));
  while (heard_[slot].by >= 0 && heard_[slot].label != label) slot = (slot + 1) & (heard_.size() - 1);
  if (heard_[slot].by < 0) {
    heard_[slot] = {label, piece};
    pieces_[piece].label = std::min(pieces_[piece].label, label);
    if (--room_ == 0) forget();
    return;
  }
  const Node ours = leader_of(piece);
  const Node theirs = leader_of(heard_[slot].by);
  pieces_[std::max(ours, theirs)].leader = std::min(ours, theirs);
}

void Pieces::settle() {
  for (Piece& piece : pieces_) {
    piece.leader = pieces_[piece.leader].leader;
    pieces_[piece.leader].label = std::min(pieces_[piece.leader].label, piece.label);
  }
  for (Piece& piece : pieces_) piece.label = pieces_[piece.leader].label;
}

}  // namespace leapfield
