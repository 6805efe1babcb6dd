#include "ghost.hpp"

Ghost::~Ghost() = default;
