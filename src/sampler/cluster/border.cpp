#include "sampler/cluster/border.hpp"

#include <limits>

namespace leapfield {
namespace {

constexpr Index kGhostLabel = -2;

/// Apart from those of the halo exchange.
int tag(int axis, int direction) { return 16 + 2 * axis + (direction > 0 ? 1 : 0); }

int count_of(const MPI_Status& status, MPI_Datatype type) {
  int count = 0;
  MPI_Get_count(&status, type, &count);
  return count;
}

}  // namespace

Border::Border(const Geometry& geometry) : geometry_(&geometry) {
  for (int axis = 0; axis < kCutAxes; ++axis) {
    if (!geometry.block().is_cut(axis)) continue;
    for (const int direction : {-1, 1}) faces_.push_back({.axis = axis, .direction = direction});
  }
}

void Border::find_links(const Bonds& bonds) {
  const Block& block = geometry_->block();
  for (std::size_t pair = 0; pair < faces_.size(); pair += 2) {
    const int axis = faces_[pair].axis;
    std::vector<Node>& back = faces_[pair].links;
    std::vector<Node>& forth = faces_[pair + 1].links;
    const auto stride = static_cast<Node>(block.stride[axis]);
    const auto period = static_cast<Node>(stride * block.extent[axis]);
    back.clear();
    for (Index word = 0; word * kWordSites < block.volume - period + stride; ++word) {
      for (Word set = bonds.backward[axis][word] & bonds.first_layer[axis][word]; set != 0; set &= set - 1) {
        back.push_back(static_cast<Node>(word * kWordSites + std::countr_zero(set)));
      }
    }
    // The rank behind may be thicker or thinner, so bonds travel by their place in the face.
    std::vector<Node> places = back;
    if (axis > 0) {
      for (Node& place : places) place = place / period * stride + place % period;
    }
    forth.resize(geometry_->halo_face(axis, 1).size());
    MPI_Status status;
    MPI_Sendrecv(places.data(), static_cast<int>(places.size()), MPI_INT32_T, block.neighbour_rank(axis, -1),
                 tag(axis, -1), forth.data(), static_cast<int>(forth.size()), MPI_INT32_T,
                 block.neighbour_rank(axis, 1), tag(axis, -1), geometry_->communicator().handle(), &status);
    forth.resize(count_of(status, MPI_INT32_T));
    for (Node& site : forth)
      site = period - stride + (axis > 0 ? site / stride * period + site % stride : site);
  }
}

void Border::find_pieces(Forest& forest, const std::uint8_t* coins) {
  for (Face& face : faces_) {
    for (Node& link : face.links) link = forest.root(link);
  }
  // For the while, a root's parent holds the number of its piece.
  constexpr Node kMark = std::numeric_limits<Node>::min();
  Node* parent = forest.parents();
  pieces_.clear();
  Index links = 0;
  for (Face& face : faces_) {
    for (Node& link : face.links) {
      if (parent[link] == link) {
        const Index label =
            link < 0 ? kGhostLabel : 2 * geometry_->block().global_site(link) + (coins[link] & 1);
        parent[link] = kMark + pieces_.add(link, label);
      }
      link = parent[link] - kMark;
    }
    face.agreed.assign(face.links.size(), std::numeric_limits<Index>::max());
    face.received.resize(face.links.size());
    links += std::ssize(face.links);
  }
  for (const Piece& piece : pieces()) parent[piece.root] = piece.root;
  pieces_.start_listening(links);
}

bool Border::gather_news() {
  bool any = false;
  for (Face& face : faces_) {
    face.sent.resize(face.links.size());
    Index count = 0;
    for (Index link = 0; link < std::ssize(face.links); ++link) {
      const Index label = pieces()[face.links[link]].label;
      face.sent[count] = {link, label};
      count += label < face.agreed[link] ? 1 : 0;
      face.agreed[link] = std::min(face.agreed[link], label);
    }
    face.sent.resize(count);
    any = any || !face.sent.empty();
  }
  return any;
}

void Border::exchange_news() {
  std::array<MPI_Request, 4 * kCutAxes> requests{};
  std::array<MPI_Status, 4 * kCutAxes> statuses{};
  MPI_Comm ranks = geometry_->communicator().handle();
  int pending = 0;
  for (Face& face : faces_) {
    const int beyond = geometry_->block().neighbour_rank(face.axis, face.direction);
    MPI_Irecv(face.received.data(), 2 * static_cast<int>(face.received.size()), MPI_INT64_T, beyond,
              tag(face.axis, -face.direction), ranks, &requests[pending++]);
    MPI_Isend(face.sent.data(), 2 * static_cast<int>(face.sent.size()), MPI_INT64_T, beyond,
              tag(face.axis, face.direction), ranks, &requests[pending++]);
  }
  MPI_Waitall(pending, requests.data(), statuses.data());
  for (std::size_t number = 0; number < faces_.size(); ++number) {
    Face& face = faces_[number];
    for (const News& news : std::span(face.received).first(count_of(statuses[2 * number], MPI_INT64_T) / 2)) {
      pieces_.hear(face.links[news.link], news.label);
      face.agreed[news.link] = std::min(face.agreed[news.link], news.label);
    }
  }
  pieces_.settle();
  ++exchanges_;
}

void Border::join(const Bonds& bonds, Forest& forest, std::uint8_t* coins) {
  if (faces_.empty()) return;
  exchanges_ = 0;
  find_links(bonds);
  find_pieces(forest, coins);
  // Each of two ranks hears of every piece in one exchange.
  const Communicator& ranks = geometry_->communicator();
  const bool takes_rounds = ranks.size() > 2;
  if (takes_rounds) pieces_.hear_own_labels();
  gather_news();
  exchange_news();
  while (takes_rounds && ranks.any(gather_news())) exchange_news();
  for (const Piece& piece : pieces()) coins[piece.root] = piece.label & 1;
}

}  // namespace leapfield
