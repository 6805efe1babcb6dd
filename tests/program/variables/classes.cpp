// A C++ game, for classes.lua.
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "ghost.hpp"

extern "C" void end_frame();

namespace game {
enum class Mode { menu, playing = 3 };
int level = 4;

struct Named {
    std::string name = "a name that is too long to lie within";
    virtual ~Named() = default;
};

struct Body {
    float x = 1, y = 2, w = 3, h = 4;
    virtual ~Body() = default;
    virtual int weight() const {
        return 1;
    }
};

struct Counted {
    int number = 9;
};

class Player : public Named, public Body, public virtual Counted {
  public:
    enum Power { small, big };
    static const int most_lives = 5;
    static int made;
    int weight() const override {
        return 70 + coins;
    }
    void give(int count);
    void give(const std::string &what, bool twice);

  private:
    int coins = 0;
    __attribute__((unused)) Power power = big; // classes.lua reads it
};

int Player::made = 1;

void Player::give(int count) {
    coins += count;
}

void Player::give(const std::string &what, bool twice) {
    coins += static_cast<int>(what.size()) * (twice ? 2 : 1);
}
} // namespace game

namespace {
struct Bat : game::Body {
    int wings = 2;
};
} // namespace

namespace editor {
int level = 8;
}

struct Haunt : Ghost {};

struct World {
    Haunt haunt;
    game::Mode mode = game::Mode::playing;
    std::vector<std::unique_ptr<game::Body>> bodies;
    std::vector<std::vector<int>> tiles{{1, 2}, {3, 4, 5}};
    std::array<double, 2> wind{{0.5, 1.5}};
    std::shared_ptr<game::Player> player = std::make_shared<game::Player>(), nobody;
    game::Body &followed = *player;
    int &level = game::level;
    std::string title = "short";
    void run();
};

__attribute__((noinline)) void World::run() {
    for (;;) {
        end_frame();
        wind[0] += game::Player::most_lives;
    }
}

int main() {
    World world;
    world.bodies.emplace_back(new Bat);
    world.bodies.emplace_back(new game::Player);
    world.run();
}
