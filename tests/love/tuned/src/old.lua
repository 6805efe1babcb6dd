OLD = 4
