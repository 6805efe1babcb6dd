/* State in the C++ library's containers, made before the game is even asked for. */
#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <random>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "runner.h"

namespace {

/* NOLINTBEGIN(cert-err58-cpp) */
std::map<std::string, std::vector<int>> history = {{"before", {1, 2, 3}}};
std::mt19937 generator{std::random_device{}()};
/* NOLINTEND(cert-err58-cpp) */
uint64_t extra;

void tick(void *, uint32_t held) {
    static const auto began = std::chrono::steady_clock::now();
    static std::shared_ptr<std::string> diary;
    std::ostringstream name;
    name << "a name that is too long to be stored in place " << generator() % 5 + held;
    history[name.str()].push_back(runner_x);
    try {
        if (held == 3) throw std::runtime_error(name.str());
    } catch (const std::runtime_error &thrown) {
        history.erase(thrown.what());
        std::cout << thrown.what() << '\n';
    }
    diary = std::make_shared<std::string>((diary ? *diary : "") + char('0' + held));
    extra = std::hash<std::string>{}(*diary) + std::random_device{}() +
            uint64_t((std::chrono::steady_clock::now() - began).count());
    for (const auto &entry : history) extra = extra * 31 + entry.second.size();
    runner_tick(held, 1000);
}

void observe(const void *, fh_view *view) {
    runner_observe(view, extra);
}

} // namespace

const fh_game *foothold_game(void) {
    static const char *const levels[] = {"containers", nullptr};
    static fh_game game;
    game.version = FH_GAME_VERSION;
    game.buttons = runner_buttons;
    game.levels = levels;
    game.params = runner_params;
    game.tick = tick;
    game.observe = observe;
    return &game;
}
