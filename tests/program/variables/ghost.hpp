// Compilers describe this class only in the unit that holds its vtable.
#pragma once

struct Ghost {
    int chill = 13;
    virtual ~Ghost();
};
