// A walk to the right, in which a jump past the middle throws, and nothing catches it.
#include <foothold/game.h>

#include <stdexcept>

namespace world {
struct Hero {
    int x;
    __attribute__((noinline)) void jump() const;
};

void Hero::jump() const {
    if (x > 40) throw std::runtime_error("no sky here");
}
} // namespace world

static world::Hero hero;

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"right", "jump", nullptr};
    static fh_game game;
    game.version = FH_GAME_VERSION;
    game.name = "thrower";
    game.buttons = buttons;
    game.tick = [](void *, uint32_t held) {
        if (held & 2) hero.jump();
        if (held & 1) hero.x += 2;
    };
    game.observe = [](const void *, fh_view *view) {
        view->player = {static_cast<double>(hero.x), 0, 8, 8};
        if (hero.x >= 400) view->status = FH_WON;
    };
    return &game;
}
